#pragma once

#include "cuda/resources.hpp"

namespace saccade::cuda {

/// Records what queue() puts on `stream` as a graph. Meanwhile no thread of the process may wait for the whole device.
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
  return instantiate(graph);
}

}  // namespace saccade::cuda
