#pragma once

#include <saccade/settings.hpp>

#include "core/tracking/box/state/box_target.hpp"
#include "core/tracking/estimate.hpp"
#include "core/tracking/inspection.hpp"

namespace saccade::tracking {

/// Where a target expects to be in this frame, for the others to keep off.
struct Claim {
  bool held;
  Pose pose;
  Course course;
};

/// What the stages of all targets share. The pointers lie in the backend's memory.
struct Workspace {
  Pyramid pyramid;
  Tuning tuning;
  Ablation ablation;
  int target_count = 0;
  BoxTarget* targets = nullptr;
  float* particles = nullptr;  ///< Particles::floats(tuning.particles) for each target.
  Claim* claims = nullptr;
  Estimate* estimates = nullptr;
  const TargetState* starts = nullptr;  ///< By slot, for the targets that are being started.

  friend bool operator==(const Workspace&, const Workspace&) = default;
};

/// One part of one stage's work for one target. Parts may run at once, so none writes what another reads.
struct Job {
  const Workspace& workspace;
  BoxTarget& target;
  int slot;  ///< The target's index in the workspace.
  int part;
};

template <class Stage>
SACCADE_HD bool has_work(const Job& job) {
  if constexpr (requires { Stage::has_work(job); }) {
    return Stage::has_work(job);
  } else {
    return true;
  }
}

}  // namespace saccade::tracking
