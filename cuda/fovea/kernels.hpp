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

/// Weights that the next products will read. The network's are more than the cache holds, and a norm leaves the
/// memory's bus idle, so it sends for them.
struct Upcoming {
  static constexpr int most = 6;
  fovea::Tensor tensors[most] = {};
};

/// Whether a product has so few rows that the kernel below is no slower than cuBLASLt's.
[[nodiscard]] bool is_short(const fovea::Product& product, const Queue& queue);
/// No kernel that is still running may write the weight or the bias.
void queue_short_product(const fovea::Product& product, const Queue& queue);

/// Whether the kernel below can do a product and the rotation that follows it.
[[nodiscard]] bool can_rotate(const fovea::Product& product, const fovea::Rotate& rotate);
/// No kernel that is still running may write the weight or the bias.
void queue_rotated_product(const fovea::Product& product, const fovea::Rotate& rotate, const Queue& queue);

/// Any operation but the three that have their own.
void queue_elementwise(const fovea::Operation& operation, const Queue& queue);
void queue_norm(const fovea::Norm& norm, const Upcoming& upcoming, const Queue& queue);
void queue_attention(const fovea::Attention& attention, const Queue& queue);

}  // namespace saccade::cuda
