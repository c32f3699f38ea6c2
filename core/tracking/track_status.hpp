#pragma once

#include <saccade/track.hpp>

namespace saccade::tracking {

/// Where a target stands in the machine of state_machine.hpp.
struct TrackStatus {
  TrackState state;
  int weak_frames;  ///< How many weak frames have come in a row.
  float evidence;   ///< For the guess at a lost target, gathered over frames.

  friend bool operator==(const TrackStatus&, const TrackStatus&) = default;
};

}  // namespace saccade::tracking
