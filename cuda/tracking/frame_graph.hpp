#pragma once

#include "cuda/resources.hpp"

namespace saccade::cuda {

using OwnedGraph = Owned<cudaGraphExec_t, cudaGraphExecDestroy>;

/// Records what queue() puts on `stream` as a graph that is ready to launch.
template <class Queue>
[[nodiscard]] OwnedGraph capture_graph(cudaStream_t stream, const Queue& queue) {
  const CaptureLock lock;
  // Relaxed, so that other threads, with their own trackers, may launch and wait meanwhile.
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  cudaGraph_t graph = nullptr;
  try {
    queue();
  } catch (...) {
    if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) cudaGraphDestroy(graph);
    throw;
  }
  check(cudaStreamEndCapture(stream, &graph));
  const Owned<cudaGraph_t, cudaGraphDestroy> recorded(graph);
  cudaGraphExec_t launchable = nullptr;
  check(cudaGraphInstantiate(&launchable, graph));
  return OwnedGraph(launchable);
}

}  // namespace saccade::cuda
