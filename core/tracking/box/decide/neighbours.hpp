#pragma once

#include "core/tracking/job.hpp"

// How a target keeps off its neighbours: the other targets, and its own distractors.
namespace saccade::tracking {

/// Whether a claim is a tracked thing's, of a size like `size`.
SACCADE_HD bool is_peer(const Claim& claim, float size) {
  const float ratio = claim.pose.width * claim.pose.height / square(size);
  return claim.held && ratio > 1 / parameters::like_area && ratio < parameters::like_area;
}

/// Whether a claim has the better right to `place`: the target is lost, or its course lies further off.
SACCADE_HD bool holds(const Claim& claim, const TargetState& state, const Pose& place) {
  const float size = place.size();
  return is_peer(claim, size) && length(place.centre - claim.pose.centre) < parameters::claim_radius * size &&
         (state.lost() || length(place.centre - state.course.place) >
                              length(place.centre - claim.course.place) + parameters::claim_advantage * size);
}

/// Whether the target overlaps what makes the claim, and moves differently.
SACCADE_HD bool crosses(const Claim& claim, const TargetState& state) {
  const float size = state.pose.size();
  return is_peer(claim, size) && length(state.course.place - claim.course.place) < size &&
         length(state.course.velocity - claim.course.velocity) > parameters::crossing_speed * size;
}

SACCADE_HD int neighbour_count(const Job& job) { return job.workspace.target_count + Distractor::capacity; }

/// A distractor's claim counts if it is seen about as surely as the target, whose views have this `match`.
SACCADE_HD Claim neighbour(const Job& job, int index, float match) {
  if (index < job.workspace.target_count) return index == job.slot ? Claim{} : job.workspace.claims[index];
  const Distractor& other = job.target.distractors[index - job.workspace.target_count];
  return {other.life > 0 && other.match > greater(match - parameters::alike_slack, parameters::alike_claim),
          other.pose,
          {other.expected, other.velocity}};
}

SACCADE_HD bool held_by_another(const Job& job, const Pose& place, float match) {
  for (int index = 0; index < neighbour_count(job); ++index) {
    if (holds(neighbour(job, index, match), job.target.state, place)) return true;
  }
  return false;
}

}  // namespace saccade::tracking
