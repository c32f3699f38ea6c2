#pragma once

#include "core/tracking/state/job.hpp"

// How targets keep off each other.
namespace saccade::tracking {

/// Whether test(claim) holds for some other tracked target of a size like `size`.
template <class Test>
SACCADE_HD bool any_neighbour(const Job& job, float size, const Test& test) {
  for (int slot = 0; slot < job.workspace.target_count; ++slot) {
    const Claim& claim = job.workspace.claims[slot];
    const float ratio = claim.pose.width * claim.pose.height / square(size);
    if (slot != job.slot && claim.held && ratio > 1 / recipe::like_area && ratio < recipe::like_area && test(claim))
      return true;
  }
  return false;
}

/// Whether another target is at `place` with the better right: this one is lost, or its course lies further off.
SACCADE_HD bool held_by_another(const Job& job, const Pose& place) {
  const float size = place.size();
  const float own_detour = length(place.centre - job.target.state.course.place);
  const bool lost = job.target.state.lost();
  return any_neighbour(job, size, [&](const Claim& claim) {
    return length(place.centre - claim.pose.centre) < recipe::claim_radius * size &&
           (lost || own_detour > length(place.centre - claim.course.place) + recipe::claim_advantage * size);
  });
}

/// Whether the target overlaps another that moves differently.
SACCADE_HD bool is_crossing(const Job& job) {
  const TargetState& state = job.target.state;
  const float size = state.pose.size();
  return any_neighbour(job, size, [&](const Claim& claim) {
    return length(state.course.place - claim.course.place) < size &&
           length(state.course.velocity - claim.course.velocity) > recipe::crossing_speed * size;
  });
}

}  // namespace saccade::tracking
