#pragma once

#include <algorithm>
#include <vector>

#include "core/tracking/inspection.hpp"

namespace saccade::tracking {

/// Adds to the time of the stage with this name, or lists it.
inline void add_stage_time(std::vector<StageTime>& times, StageTime time) {
  const auto listed = std::ranges::find(times, time.name, &StageTime::name);
  if (listed == times.end()) {
    times.push_back(time);
  } else {
    listed->milliseconds += time.milliseconds;
  }
}

}  // namespace saccade::tracking
