#pragma once

#include "core/fovea/network/operations.hpp"
#include "cuda/check.hpp"

namespace saccade::cuda {

/// Where the fovea's kernels go, and what they need to know of the card.
struct Queue {
  static constexpr std::size_t scratch_bytes = 24 << 20;

  cudaStream_t stream = nullptr;
  void* scratch = nullptr;  ///< For one operation at a time.
  int multiprocessors = 0;
  int shared_bytes = 0;  ///< The most for a block.
  bool is_hopper = false;
};

/// Any operation but the three that have their own.
void queue_elementwise(const fovea::Operation& operation, const Queue& queue);
void queue_norm(const fovea::Norm& norm, const Queue& queue);
void queue_attention(const fovea::Attention& attention, const Queue& queue);

}  // namespace saccade::cuda
