#pragma once

#include <saccade/track.hpp>

namespace saccade::tracking {

/// Where a target stands in the machine of decide/state_machine.hpp.
struct Standing {
  TrackState state;
  int weak_frames;  ///< In a row.
  float evidence;   ///< For the guess at a lost target, gathered over frames.

  friend bool operator==(const Standing&, const Standing&) = default;
};

}  // namespace saccade::tracking
