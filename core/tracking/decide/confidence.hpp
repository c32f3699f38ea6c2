#pragma once

#include "core/tracking/state/target.hpp"

namespace saccade::tracking {

/// From 0 to 1: how far a sighting has the target's own colours. A close match with a view excuses a change of light.
SACCADE_HD float familiarity(const TargetState& state, const Sighting& sighting) {
  if (sighting.likeness == 0) return 1;
  const float likeness =
      clamp(sighting.likeness / greater(state.typical.likeness, recipe::least_share), recipe::least_share, 1.0F);
  return mix(likeness, 1.0F,
             ramp(sighting.match, recipe::likeness_excuse, recipe::likeness_excuse + recipe::excuse_span));
}

/// How much a sighting looks like the target: about 1 when it is as good as usual, and near 0 on the background.
SACCADE_HD float quality_of(const TargetState& state, const Sighting& sighting) {
  const float contrast =
      clamp(sighting.contrast / greater(state.typical.contrast, recipe::least_share), recipe::least_share, 1.0F);
  float colour = powf(contrast, recipe::colour_power);
  // A good match with a stored view excuses colours that the lighting has changed.
  colour = greater(colour, ramp(sighting.match, recipe::excuse_match, recipe::excuse_match + recipe::excuse_span));
  // The floor exposes drift: a filter that has learned the background responds as usual, but weakly.
  const float response = sighting.response / greater(state.typical.response, recipe::response_floor);
  const float carried = recipe::colour_quality * state.colour_trust() * square(contrast) * greater(1 - response, 0.0F);
  return (colour * response + carried) * powf(familiarity(state, sighting), recipe::likeness_power);
}

/// The quality of a sighting that continuity does not vouch for.
SACCADE_HD float stranger_quality(const TargetState& state, const Sighting& sighting) {
  const float usual = greater(state.typical.response, recipe::response_floor);
  return quality_of(state, sighting) * powf(familiarity(state, sighting), recipe::stranger_power) *
         lesser(usual / recipe::stranger_floor, 1.0F);
}

/// The distance to a place, where 1 is twice as far as the target could have gone since it was last seen.
SACCADE_HD float remoteness(const TargetState& state, Vec2 place) {
  const float reach = state.pose.size() *
                      (recipe::accept_reach + recipe::accept_patience * static_cast<float>(state.standing.weak_frames));
  return length(place - state.pose.centre) / (2 * reach);
}

/// The quality that a sighting must exceed to count as evidence for a target in doubt. It is higher far away, and
/// out of reach if the size differs too: that is a double, not the target.
SACCADE_HD float evidence_bar(const TargetState& state, const Pose& seen) {
  const float remote = remoteness(state, seen.centre);
  const float octaves = fabsf(log2f(seen.size() / state.pose.size()));
  return recipe::resume_quality + recipe::accept_distance * lesser(remote, 1.0F) +
         recipe::accept_resize * greater(octaves - recipe::resize_allowance, 0.0F) *
             greater(remote - recipe::resize_remoteness, 0.0F);
}

}  // namespace saccade::tracking
