#pragma once

#include "core/nn/operations.hpp"
#include "cuda/kernel_chain.hpp"

namespace saccade::cuda {

/// Where a network's kernels go, and what they need to know of the card.
struct Queue {
  static constexpr std::size_t scratch_bytes = 24 << 20;

  KernelChain& chain;
  void* scratch = nullptr;  ///< For one operation at a time.
  int multiprocessors = 0;
  int shared_bytes = 0;  ///< The most for a block.
  bool is_hopper = false;
};

/// Weights that the next GEMM will read. The network's are more than the cache holds, so an earlier kernel sends for
/// them.
struct Upcoming {
  static constexpr int most = 2;
  nn::Tensor tensors[most] = {};
};

/// A GEMM, and what else its kernel does.
struct FusedGemm : nn::Gemm {
  Upcoming upcoming{};
  nn::Rope rope{};  ///< Optional: of the result's first columns.
};

/// No kernel that is still running may write the weight or the bias, here and below.
void queue_gemm(const FusedGemm& gemm, const Queue& queue);
/// False if it has no kernel for this shape.
[[nodiscard]] bool queue_hopper_gemm(const FusedGemm& gemm, const Queue& queue);
/// The GEMM's input is what `patches` makes.
void queue_convolution(const nn::Im2col& patches, const FusedGemm& gemm, const Queue& queue);

/// Whether a GEMM has so few rows that the kernel below is the quickest.
[[nodiscard]] bool is_short(const nn::Gemm& gemm);
void queue_short_gemm(const nn::Gemm& gemm, const Queue& queue);

void queue_norm(const nn::Norm& norm, const Queue& queue);
void queue_attention(const nn::Attention& attention, const Queue& queue);

}  // namespace saccade::cuda
