#include "document/second_opinion.hpp"

namespace saccade::project {

bool awaits_check(const Target& target, const Follow& step) {
  const Observation* from = target.rows.find(step.from);
  const Observation* to = target.rows.find(step.to);
  return from && to && !to->second && (from->state == TrackState::tracking || from->second) &&
         target.has_keyframe_beyond(step.to, step.direction());
}

Observation checked(Observation row, Observation found) {
  if (row.state != TrackState::tracking && found.state == TrackState::tracking) std::swap(row, found);
  row.second = {found.box(), found.state};
  return row;
}

void Dispute::add(const Observation& row, const Observation& found) {
  const bool goes_on = row.state == TrackState::tracking && is_disputed(row.box(), {{found.box(), found.state}});
  frames_ = goes_on ? frames_ + 1 : 0;
}

}  // namespace saccade::project
