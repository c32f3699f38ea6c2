#include "fovea/live_looks.hpp"

#include <algorithm>
#include <cmath>

#include "core/regions.hpp"

namespace saccade::fovea {
namespace {

/// Of a frame's time: the rest is for decoding, drawing and recording.
constexpr double waiting_share = 0.7;

}  // namespace

void LiveLooks::update(std::span<Track> tracks) {
  ++frames_since_begun_;
  if (busy() && look_.wait_for(Seconds{}) == std::future_status::ready) settle();
  if (!busy()) {
    begin(tracks);
    const Seconds patience = frame_time_ * waiting_share;
    if (last_duration_ < patience && look_.wait_for(patience) == std::future_status::ready) {
      settle();
      std::ranges::copy(after_, tracks.begin());
      return;
    }
  }
  const tracking::Pyramid frame = fovea_.frame();
  for (const Track& track : tracks) {
    const auto found = seen_.find(track.id);
    if (found == seen_.end()) continue;
    Seen& seen = found->second;
    const bool carries = track.state != TrackState::lost && shared_area(bounds_of(seen.mask), seen.fast) > 0;
    const tracking::Vec2 shift = centre_of(track.box) - centre_of(seen.fast);
    seen.carried = carries ? shifted(seen.mask, static_cast<int>(std::lround(shift.x)),
                                     static_cast<int>(std::lround(shift.y)), frame.width, frame.height)
                           : Mask{};
  }
}

void LiveLooks::copy_frame() {
  tracking::Engine& engine = fast_.engine();
  const tracking::Pyramid frame = engine.frame().pyramid;
  engine.copy(fovea_.load_own(frame), frame.pixels, frame.pixels_before(frame.levels) * sizeof(Pixel));
}

void LiveLooks::begin(std::span<const Track> tracks) {
  frames_a_look_ = std::exchange(frames_since_begun_, 0);
  copy_frame();
  before_.assign(tracks.begin(), tracks.end());
  after_ = before_;
  redirections_.clear();
  look_ = std::async(std::launch::async, [this] {
    const auto start = std::chrono::steady_clock::now();
    fovea_.update(after_, [this](TargetId id, const Box& box) { redirections_.push_back({id, box}); }, {});
    return Seconds(std::chrono::steady_clock::now() - start);
  });
}

void LiveLooks::settle() {
  if (!busy()) return;
  last_duration_ = look_.get();
  for (const Track& track : before_) {
    if (fovea_.holds(track.id)) seen_[track.id] = {track.box, fovea_.mask(track.id), fovea_.mask(track.id)};
  }
  for (const auto& [id, box] : redirections_) {
    fast_.redirect(id, box);
    seen_[id].fast = box;
  }
}

void LiveLooks::start(std::span<const TargetStart> targets) {
  copy_frame();
  std::vector<TargetStart> taken;
  for (const TargetStart& target : targets) {
    if (full() && !holds(target.id)) continue;
    seen_[target.id] = {target.selection.box, target.selection.mask, target.selection.mask};
    taken.push_back(target);
  }
  before_.clear();
  redirections_.clear();
  const bool at_once = static_cast<bool>(fovea_.progress());
  look_ = std::async(at_once ? std::launch::deferred : std::launch::async, [this, taken] {
    for (const auto& [id, selection] : taken) fovea_.start(id, selection.box, selection.mask);
    return Seconds{};
  });
  if (at_once) settle();
}

void LiveLooks::remove(TargetId id) {
  fovea_.remove(id);
  seen_.erase(id);
}

}  // namespace saccade::fovea
