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

bool check_has_strayed(const Target& target, const Follow& step) {
  constexpr int patience = 5;
  for (int back = 0; back < patience; ++back) {
    const Observation* row = target.rows.find(step.to - back * step.direction());
    if (!row || row->state != TrackState::tracking || !is_disputed(row->box(), row->second)) return false;
  }
  return true;
}

}  // namespace saccade::project
