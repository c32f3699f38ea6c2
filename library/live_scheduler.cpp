#include "library/live_scheduler.hpp"

#include <algorithm>
#include <cmath>

#include "core/regions.hpp"

namespace saccade {
namespace {

/// The share of a frame's time for which it waits for a pass. The rest is for decoding, drawing and recording.
constexpr double waiting_share = 0.7;

}  // namespace

void LiveScheduler::update(std::span<Track> tracks) {
  ++frames_since_begun_;
  if (busy() && pass_.wait_for(Seconds{}) == std::future_status::ready) settle();
  if (!busy()) {
    begin(tracks);
    const Seconds patience = frame_time_ * waiting_share;
    if (last_duration_ < patience && pass_.wait_for(patience) == std::future_status::ready) {
      settle();
      std::ranges::copy(corrected_tracks_, tracks.begin());
      return;
    }
  }
  const tracking::Pyramid frame = fovea_.frame();
  for (const Track& track : tracks) {
    const auto found = last_masks_.find(track.id);
    if (found == last_masks_.end()) continue;
    LastMask& last = found->second;
    const bool carries = track.state != TrackState::lost && shared_area(bounds_of(last.mask), last.fast) > 0;
    const tracking::Vec2 shift = segmentation::centre_of(track.box) - segmentation::centre_of(last.fast);
    last.carried = carries ? shifted(last.mask, static_cast<int>(std::lround(shift.x)),
                                     static_cast<int>(std::lround(shift.y)), frame.width, frame.height)
                           : Mask{};
  }
}

void LiveScheduler::copy_frame() {
  forget_frame();
  tracking::Engine& engine = fast_.engine();
  const tracking::Pyramid frame = engine.frame().pyramid;
  engine.copy(fovea_.load_own(frame), frame.pixels, frame.pixels_before(frame.levels) * sizeof(Pixel));
}

void LiveScheduler::begin(std::span<const Track> tracks) {
  frames_per_pass_ = std::exchange(frames_since_begun_, 0);
  copy_frame();
  fast_tracks_.assign(tracks.begin(), tracks.end());
  corrected_tracks_ = fast_tracks_;
  redirections_.clear();
  pass_ = std::async(std::launch::async, [this] {
    const auto start = std::chrono::steady_clock::now();
    fovea_.update(corrected_tracks_, [this](TargetId id, const Box& box) { redirections_.push_back({id, box}); }, {});
    return Seconds(std::chrono::steady_clock::now() - start);
  });
}

void LiveScheduler::settle() {
  if (!busy()) return;
  last_duration_ = pass_.get();
  for (const Track& track : fast_tracks_) {
    if (fovea_.holds(track.id)) last_masks_[track.id] = {track.box, fovea_.mask(track.id), fovea_.mask(track.id)};
  }
  for (const auto& [id, box] : redirections_) {
    fast_.redirect(id, box);
    last_masks_[id].fast = box;
  }
}

void LiveScheduler::start(std::span<const TargetStart> targets) {
  copy_frame();
  std::vector<TargetStart> taken;
  for (const TargetStart& target : targets) {
    if (std::ssize(last_masks_) == max_masks && !holds(target.id)) continue;
    last_masks_[target.id] = {target.selection.box, target.selection.mask, target.selection.mask};
    taken.push_back(target);
  }
  fast_tracks_.clear();
  redirections_.clear();
  const bool at_once = static_cast<bool>(fovea_.progress());
  pass_ = std::async(at_once ? std::launch::deferred : std::launch::async, [this, taken] {
    for (const TargetStart& target : taken) fovea_.start(target.id, target.selection.box, target.selection.mask);
    return Seconds{};
  });
  if (at_once) settle();
}

void LiveScheduler::remove(TargetId id) {
  fovea_.remove(id);
  last_masks_.erase(id);
}

}  // namespace saccade
