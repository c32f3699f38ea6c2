#pragma once

#include "core/tracking/engine.hpp"
#include "cuda/tracking/crew.hpp"
#include "cuda/tracking/kernel_chain.hpp"
#include "cuda/tracking/stage_clock.hpp"

// Each function queues the kernels of one sequence in core/tracking/stages.hpp, or for surfaces in
// core/tracking/surface/stages.hpp. With no targets it queues nothing.
namespace saccade::cuda {

struct Launch {
  const tracking::Workspace& workspace;
  int first_slot;
  int targets;
  KernelChain& chain;
  StageClock* clock;  ///< May be null.
  Crews crews{};
};

void queue_start(const Launch& launch);
void queue_opening(const Launch& launch);
void queue_finding(const Launch& launch);
void queue_learning(const Launch& launch);

void queue_surface_start(const Launch& launch);
void queue_surface_opening(const Launch& launch);
void queue_surface_finding(const Launch& launch);
void queue_surface_learning(const Launch& launch);

/// As Engine::run_step.
std::string_view queue_step(const Launch& launch, int step);

}  // namespace saccade::cuda
