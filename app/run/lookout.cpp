#include "run/lookout.hpp"

#include <algorithm>

#include "core/regions.hpp"
#include "library/finding/parameters.hpp"

namespace saccade::project {

void Lookout::look_ahead(const Frame& frame) {
  if (settings_.threads == 1 || look_.valid()) return;
  looked_at_ = frame.index;
  look_ = std::async(std::launch::async, [this, frame] { return detector_->detect(frame); });
}

std::vector<Detection> Lookout::detect(const Frame& frame) {
  if (look_.valid()) {
    std::vector<Detection> detections = look_.get();
    if (looked_at_ == frame.index) return detections;
  }
  return detector_->detect(frame);
}

std::optional<std::vector<Detection>> Lookout::watch(const Frame& frame, int every) {
  std::optional<std::vector<Detection>> detections;
  if (look_.valid() && look_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) detections = look_.get();
  if (look_.valid()) {
    keep(frame);
  } else if (!looked_at_ || frame.index - *looked_at_ >= every) {
    backlog_.clear();
    stride_ = 1;
    looked_at_ = frame.index;
    look_ = std::async(std::launch::async, [this, frame] { return detect_and_catch_up(frame); });
  }
  return detections;
}

std::vector<Detection> Lookout::detect_and_catch_up(const Frame& frame) {
  // More frames come while it catches up, though fewer each time unless the trackers are slower than the source.
  constexpr int most_rounds = 4;
  std::vector<Detection> detections = detector_->detect(frame);
  std::vector<Frame> frames = take_backlog();
  if (frames.empty()) return detections;

  std::ranges::stable_sort(detections, std::greater(), &Detection::score);
  std::vector<TargetStart> starts;
  for (TargetId id = 0; id < std::min<TargetId>(static_cast<TargetId>(detections.size()), max_targets); ++id) {
    if (detections[id].score < finding::parameters::weak_share * finding::parameters::plausible_score) break;
    if (const std::optional<Box> box = finding::trackable_part(detections[id].box, picture_of(frame.image)))
      starts.push_back({id, {*box}});
  }
  if (starts.empty()) return detections;
  if (!courier_) courier_.emplace(PipelineConfig{settings_});
  courier_->start(frame, starts);
  for (int round = 0; round < most_rounds && !frames.empty(); ++round, frames = take_backlog()) {
    for (const Frame& later : frames) {
      for (const Observation& row : courier_->step(later)) {
        if (row.state != TrackState::lost) detections[row.id].box = row.box();
      }
    }
  }
  courier_->end_if([](TargetId) { return true; });
  return detections;
}

/// A slow detector's backlog is thinned, which bounds both its memory and the time to catch up.
void Lookout::keep(const Frame& frame) {
  constexpr std::size_t most_frames = 24;
  const std::lock_guard lock(backlog_mutex_);
  const auto is_between = [&](const Frame& one) { return one.index % stride_ != 0; };
  if (!is_between(frame)) backlog_.push_back(frame);
  if (backlog_.size() < most_frames) return;
  stride_ *= 2;
  std::erase_if(backlog_, is_between);
}

std::vector<Frame> Lookout::take_backlog() {
  const std::lock_guard lock(backlog_mutex_);
  stride_ = 1;
  return std::exchange(backlog_, {});
}

}  // namespace saccade::project
