#include "engine/project/target_group.hpp"

#include "engine/project/frame_store.hpp"

namespace saccade::project {

void TargetGroup::move_to(int frame, int direction) {
  drop_if([](TargetId) { return true; });
  frame_ = frame;
  direction_ = direction;
}

bool TargetGroup::add(TargetId target, const Frame& frame, Selection selection, float angle) {
  first_angles_[target] = angle;
  if (!driver_) driver_ = make_driver_();
  return driver_->start(frame, std::array{TargetStart{target, std::move(selection)}}).empty();
}

void TargetGroup::drop_if(const std::function<bool(TargetId)>& leaves) {
  if (driver_) driver_->drop_if(leaves);
  std::erase_if(first_angles_, [&](const auto& entry) { return !holds(entry.first); });
}

std::span<const Track> TargetGroup::update(const Frame& frame) {
  driver_->diagnostics().time_stages(timed_);
  const std::span<const Track> tracks = driver_->step(frame);
  frame_ = number_of(frame);
  return tracks;
}

Row TargetGroup::row_of(const Track& track, const Frame& frame) const {
  const float angle = first_angles_.at(track.id) + driver_->angle(track.id);
  return {frame.time_s, track.box, track.confidence, track.state, driver_->mask(track.id), angle};
}

void TargetGroup::tune(const Tuning& tuning) {
  if (driver_) driver_->tune(tuning);
}

}  // namespace saccade::project
