#include "engine/workbench/crew.hpp"

#include <algorithm>

namespace saccade::workbench {

void Crew::move_to(int frame, int direction) {
  drop_if([](TargetId) { return true; });
  frame_ = frame;
  direction_ = direction;
}

bool Crew::add(TargetId target, const Image& image, const Box& box) {
  if (!tracker_) tracker_.emplace(settings_);
  const TargetId id = tracker_->add(image, box);
  members_[target] = id;
  return !Diagnostics(*tracker_).lacks_texture(id);
}

void Crew::drop_if(const std::function<bool(TargetId)>& leaves) {
  std::erase_if(members_, [&](const auto& member) {
    if (!leaves(member.first)) return false;
    tracker_->remove(member.second);
    return true;
  });
}

std::vector<Track> Crew::update(const Image& image, int frame) {
  Diagnostics(*tracker_).time_stages(timed_);
  const std::span<const Track> found = tracker_->update(image);
  frame_ = frame;
  std::vector<Track> tracks;
  tracks.reserve(members_.size());
  for (const auto& [target, id] : members_) {
    tracks.push_back(*std::ranges::lower_bound(found, id, {}, &Track::id));
    tracks.back().id = target;
  }
  return tracks;
}

void Crew::tune(const Tuning& tuning) {
  settings_.tuning = tuning;
  if (tracker_) tracker_->tune(tuning);
}

Inspection Crew::inspect(TargetId target) { return Diagnostics(*tracker_).inspect(members_.at(target)); }

std::vector<StageTime> Crew::stage_times() {
  const std::span<const StageTime> times = Diagnostics(*tracker_).stage_times();
  return {times.begin(), times.end()};
}

}  // namespace saccade::workbench
