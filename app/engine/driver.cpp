#include "engine/driver.hpp"

#include <algorithm>

namespace saccade {

std::vector<TargetId> Driver::start(const Frame& frame, std::span<const TargetBox> targets) {
  std::vector<TargetId> flat;
  if (targets.empty()) return flat;
  load(frame);
  tracker_.start(targets);
  for (const TargetBox& target : targets) {
    if (diagnostics().lacks_texture(target.id)) flat.push_back(target.id);
  }
  return flat;
}

std::span<const Track> Driver::step(const Frame& frame) {
  if (empty()) return {};
  load(frame);
  return tracker_.update();
}

void Driver::drop_if(const std::function<bool(TargetId)>& leaves) {
  std::vector<TargetId> leaving;
  std::ranges::copy_if(tracker_.ids(), std::back_inserter(leaving), leaves);
  for (const TargetId id : leaving) tracker_.remove(id);
}

void Driver::load(const Frame& frame) {
  if (frame.pixels && frame.pixels == loaded_.pixels && frame.index == loaded_.index) return;
  loaded_ = {};
  tracker_.load(frame.image, {});
  loaded_ = frame;
}

}  // namespace saccade
