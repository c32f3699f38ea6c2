#include "library/scheduler.hpp"

#include <utility>

#include "library/live_scheduler.hpp"

namespace saccade {

Scheduler::Scheduler(std::unique_ptr<segmentation::Segmenter> segmenter, segmentation::Effort effort, FastTracker& fast,
                     segmentation::Progress progress)
    : fovea_(std::move(segmenter), effort, fast.settings().threads), fast_(fast) {
  fovea_.on_progress(std::move(progress));
}

void Scheduler::start(std::span<const TargetStart> targets) {
  for (const TargetStart& target : targets)
    fovea_on_frame().start(target.id, target.selection.geometry.box(), target.selection.mask);
}

void Scheduler::update(std::span<Track> tracks) {
  if (!fovea_.choose_due(tracks, frame_size())) return;
  // The pyramid is complete once there are tracks, so the pass need not wait for the fast tracker to learn.
  if (!std::exchange(has_frame_, true)) fovea_.load(fast_.engine().frame().pyramid);
  fovea_.run_passes([this](TargetId id, const Box& box) { fast_.redirect(id, box); }, fovea_.progress());
}

std::optional<PassView> Scheduler::last_pass(TargetId id) const {
  const auto [crop, memory] = fovea_.inspect(id);
  constexpr int side = segmentation::TargetMemory::picture_side;
  return PassView{crop, {memory.data(), side, static_cast<int>(memory.size()) / side, {}}};
}

segmentation::Fovea& Scheduler::fovea_on_frame() {
  settle();
  if (!has_frame_) {
    fovea_.load(fast_.engine().frame().pyramid);
    fast_.engine().settled();
    has_frame_ = true;
  }
  return fovea_;
}

std::unique_ptr<Scheduler> make_scheduler(std::unique_ptr<segmentation::Segmenter> segmenter,
                                          segmentation::Effort effort, FastTracker& fast, double live_fps,
                                          segmentation::Progress progress) {
  if (live_fps > 0)
    return std::make_unique<LiveScheduler>(std::move(segmenter), effort, fast, std::move(progress), live_fps);
  return std::make_unique<Scheduler>(std::move(segmenter), effort, fast, std::move(progress));
}

}  // namespace saccade
