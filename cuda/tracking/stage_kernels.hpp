#pragma once

#include "core/tracking/target.hpp"
#include "cuda/tracking/stage_clock.hpp"

// Each function queues the kernels of one sequence in core/tracking/stages.hpp.
namespace saccade::cuda {

struct Launch {
  const tracking::Scene& scene;
  int first_slot;
  int targets;
  cudaStream_t stream;
  StageClock* clock;  ///< May be null.
};

void queue_start(const Launch& launch);
void queue_finding(const Launch& launch);
void queue_learning(const Launch& launch);

}  // namespace saccade::cuda
