#pragma once

#include "core/tracking/box/state/box_target.hpp"

namespace saccade::tracking {

/// From 0 to 1: how far a candidate has the target's own colours. A close match with a view excuses a change of light.
SACCADE_HD float familiarity(const TargetState& state, const Candidate& candidate) {
  if (candidate.likeness == 0) return 1;
  const float likeness = clamp(candidate.likeness / greater(state.typical.likeness, parameters::least_share),
                               parameters::least_share, 1.0F);
  return mix(likeness, 1.0F,
             ramp(candidate.match, parameters::likeness_excuse, parameters::likeness_excuse + parameters::excuse_span));
}

/// How much a candidate looks like the target: about 1 when it is as good as usual, and near 0 on the background.
SACCADE_HD float quality_of(const TargetState& state, const Candidate& candidate) {
  const float contrast = clamp(candidate.contrast / greater(state.typical.contrast, parameters::least_share),
                               parameters::least_share, 1.0F);
  float colour = sqrtf(contrast);
  // A good match with a stored view excuses colours that the lighting has changed.
  colour = greater(colour,
                   ramp(candidate.match, parameters::excuse_match, parameters::excuse_match + parameters::excuse_span));
  // The usual response sinks along with a track that slides off, so it is held up by the best there has been.
  const float response = candidate.response /
                         greater(greater(state.typical.response, parameters::best_share * state.typical.best_response),
                                 parameters::least_response);
  // When its appearance changes, a target of its colours that moves over the background is still itself.
  const float carried =
      parameters::novelty_quality * greater(candidate.novelty, 0.0F) * contrast * greater(1 - response, 0.0F);
  return (colour * response + carried) * powf(familiarity(state, candidate), state.lost()
                                                                                 ? parameters::lost_likeness_power
                                                                                 : parameters::likeness_power);
}

/// The runner-up's response, as a share of the choice's.
SACCADE_HD float runner_up_share(const FrameResults& found) {
  return lesser(found.runner_up.response / greater(found.choice.candidate.response, parameters::least_response), 1.5F);
}

/// A filter that has learned the background responds weakly, about as well elsewhere, and to nothing that moves. Unlike
/// the quality this is measured against no usual value, which would drift along.
SACCADE_HD float doubt_of(const FrameResults& found) {
  return runner_up_share(found) - parameters::doubt_novelty * found.novelty -
         parameters::doubt_response * found.choice.candidate.response;
}

/// The distance to a place, where 1 is twice as far as the target could have gone since it was last seen.
SACCADE_HD float remoteness(const TargetState& state, Vec2 place) {
  const float reach = state.pose.size() * (parameters::accept_reach +
                                           parameters::accept_patience * static_cast<float>(state.status.weak_frames));
  return length(place - state.pose.centre) / (2 * reach);
}

/// The quality that a candidate must exceed to count as evidence for a target in doubt. It is higher far away, and
/// out of reach if the size differs too: that is a double, not the target.
SACCADE_HD float evidence_bar(const TargetState& state, const Pose& seen) {
  const float remote = remoteness(state, seen.centre);
  const float octaves = greater(fabsf(log2f(seen.size() / state.pose.size())) - parameters::resize_allowance, 0.0F);
  return parameters::resume_quality + parameters::accept_distance * lesser(remote, 1.0F) +
         parameters::accept_resize * octaves * greater(remote - 0.5F, 0.0F);
}

}  // namespace saccade::tracking
