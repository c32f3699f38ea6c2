#pragma once

#include "core/tracking/state/job.hpp"

// How targets keep off each other.
namespace saccade::tracking {

/// Whether a slot holds another tracked target of a size like `size`.
SACCADE_HD bool is_neighbour(const Job& job, int slot, float size) {
  const Claim& claim = job.workspace.claims[slot];
  const float ratio = claim.pose.width * claim.pose.height / square(size);
  return slot != job.slot && claim.held && ratio > 1 / recipe::like_area && ratio < recipe::like_area;
}

/// Whether the target in `slot` is at `place` with the better right: this one is lost, or its course lies further off.
SACCADE_HD bool holds(const Job& job, int slot, const Pose& place) {
  const Claim& claim = job.workspace.claims[slot];
  const float size = place.size();
  return is_neighbour(job, slot, size) && length(place.centre - claim.pose.centre) < recipe::claim_radius * size &&
         (job.target.state.lost() || length(place.centre - job.target.state.course.place) >
                                         length(place.centre - claim.course.place) + recipe::claim_advantage * size);
}

SACCADE_HD bool held_by_another(const Job& job, const Pose& place) {
  for (int slot = 0; slot < job.workspace.target_count; ++slot) {
    if (holds(job, slot, place)) return true;
  }
  return false;
}

/// Whether this target overlaps the one in `slot`, and moves differently.
SACCADE_HD bool crosses(const Job& job, int slot) {
  const Course& own = job.target.state.course;
  const Course& other = job.workspace.claims[slot].course;
  const float size = job.target.state.pose.size();
  return is_neighbour(job, slot, size) && length(own.place - other.place) < size &&
         length(own.velocity - other.velocity) > recipe::crossing_speed * size;
}

}  // namespace saccade::tracking
