#pragma once

#include "core/maths/scalars.hpp"
#include "core/tracking/parameters.hpp"
#include "core/tracking/track_status.hpp"

// The machine of the three states: tracking, uncertain and lost.
namespace saccade::tracking {

/// What one frame says of a target.
struct Sign {
  float quality;            ///< The quality of the chosen candidate.
  float bar = 0;            ///< The quality above which that is evidence for a lost target.
  bool same_guess = false;  ///< Whether it lies where the last guess at a lost target did.
};

enum class Transition : std::uint8_t {
  follow,  ///< The candidate is good enough.
  falter,  ///< It is weak, which one frame alone may be.
  lose,    ///< It is weak again.
  search,  ///< The target is lost, and the evidence for the guess falls short.
  resume,  ///< The evidence is enough.
};

/// Evidence adds up, and fades, while the guess stays in one place.
SACCADE_HD float evidence_after(const TrackStatus& before, const Sign& sign) {
  const float kept = sign.same_guess ? before.evidence * (1 - parameters::evidence_decay) : 0;
  return greater(kept + sign.quality - sign.bar, 0.0F);
}

SACCADE_HD Transition transition(const TrackStatus& before, const Sign& sign) {
  if (before.state == TrackState::lost) {
    return evidence_after(before, sign) < parameters::resume_evidence ? Transition::search : Transition::resume;
  }
  if (sign.quality >= parameters::lost_quality) return Transition::follow;
  return before.weak_frames + 1 < parameters::weak_frames_to_lose ? Transition::falter : Transition::lose;
}

SACCADE_HD TrackStatus status_after(const TrackStatus& before, const Sign& sign) {
  switch (transition(before, sign)) {
    case Transition::falter:
      return {TrackState::uncertain, before.weak_frames + 1, 0};
    case Transition::lose:
      return {TrackState::lost, before.weak_frames + 1, 0};
    case Transition::search:
      return {TrackState::lost, before.weak_frames + 1, evidence_after(before, sign)};
    case Transition::follow:
    case Transition::resume:
      break;
  }
  return {sign.quality >= parameters::tracking_quality ? TrackState::tracking : TrackState::uncertain, 0, 0};
}

/// After a cut, being in the same place proves nothing: the target must be found again like a lost one.
SACCADE_HD TrackStatus status_after_cut(const TrackStatus& before) {
  return {TrackState::lost, greater(before.weak_frames, 1), 0};
}

}  // namespace saccade::tracking
