#pragma once

#include "core/tracking/target.hpp"

namespace saccade::tracking {

/// How much a sighting looks like the target: about 1 when it is as good as usual, and near 0 on the background.
SACCADE_HD float quality_of(const TargetState& state, const Sighting& sighting) {
  const float contrast = clamp(sighting.contrast / greater(state.typical_contrast, 0.01F), 0.01F, 1.0F);
  float colour = powf(contrast, recipe::colour_power);
  // A good match with a stored view excuses colours that the lighting has changed.
  colour = greater(colour, ramp(sighting.match, recipe::excuse_match, recipe::excuse_match + 0.2F));
  // The floor exposes drift: a filter that has learned the background responds as usual, but weakly.
  const float response = sighting.response / greater(state.typical_response, recipe::response_floor);
  return colour * response +
         recipe::colour_quality * state.colour_trust() * square(contrast) * greater(1 - response, 0.0F);
}

/// From 0 to 1: how far a place is beyond where the target could have gone since it was last seen.
SACCADE_HD float remoteness(const TargetState& state, Vec2 place) {
  const float reach = state.pose.size() * (2 + recipe::accept_patience * static_cast<float>(state.weak_frames));
  return lesser(length(place - state.pose.centre) / (2 * reach), 1.0F);
}

/// Whether another target holds `place`: one of a like size, which expects to be much nearer to it than this one.
SACCADE_HD bool held_by_another(const Job& job, const Pose& place) {
  const float size = place.size();
  const float own_distance = length(place.centre - job.scene.claims[job.slot].pose.centre);
  const bool lost = job.target.state.track.state == TrackState::lost;
  for (int slot = 0; slot < job.scene.target_count; ++slot) {
    const Claim& claim = job.scene.claims[slot];
    if (slot == job.slot || !claim.held) continue;
    const float distance = length(place.centre - claim.pose.centre);
    const float ratio = claim.pose.size() / size;
    if (ratio > 0.5F && ratio < 2 && distance < 0.4F * size && (lost || own_distance > distance + 0.2F * size))
      return true;
  }
  return false;
}

}  // namespace saccade::tracking
