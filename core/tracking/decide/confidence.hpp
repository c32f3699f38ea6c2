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
  float colour = sqrtf(contrast);
  // A good match with a stored view excuses colours that the lighting has changed.
  colour = greater(colour, ramp(sighting.match, recipe::excuse_match, recipe::excuse_match + recipe::excuse_span));
  // The usual response sinks along with a track that slides off, so it is held up by the best there has been.
  const float response =
      sighting.response / greater(greater(state.typical.response, recipe::best_share * state.typical.best_response),
                                  recipe::least_response);
  // When its look changes, a target of its colours that moves over the ground is still itself.
  const float carried =
      recipe::novelty_quality * greater(sighting.novelty, 0.0F) * contrast * greater(1 - response, 0.0F);
  return (colour * response + carried) *
         powf(familiarity(state, sighting), state.lost() ? recipe::lost_likeness_power : recipe::likeness_power);
}

/// The runner-up's response, as a share of the choice's.
SACCADE_HD float runner_up_share(const Findings& found) {
  return lesser(found.runner_up.response / greater(found.choice.sighting.response, recipe::least_response), 1.5F);
}

/// A filter that has learned the background responds weakly, about as well elsewhere, and to nothing that moves. Unlike
/// the quality this is measured against no usual value, which would drift along.
SACCADE_HD float doubt_of(const Findings& found) {
  return runner_up_share(found) - recipe::doubt_novelty * found.novelty -
         recipe::doubt_response * found.choice.sighting.response;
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
  const float octaves = greater(fabsf(log2f(seen.size() / state.pose.size())) - recipe::resize_allowance, 0.0F);
  return recipe::resume_quality + recipe::accept_distance * lesser(remote, 1.0F) +
         recipe::accept_resize * octaves * greater(remote - 0.5F, 0.0F);
}

}  // namespace saccade::tracking
