#pragma once

#include <functional>
#include <memory>

#include "cuda/nn/kernels.hpp"

namespace saccade::cuda {

/// Matrix products by cuBLASLt. The library is half a gigabyte and no part of the driver, so it is opened only when
/// a fovea needs it, and the program runs without.
class CublasGemm {
 public:
  /// Throws DeviceError if it is not installed.
  CublasGemm();

  /// The algorithm is the heuristic's choice, never one chosen by timing, so that results repeat.
  /// Returns a call that queues the GEMM.
  [[nodiscard]] std::function<void()> prepare(const nn::Gemm& gemm, const Queue& queue);

 private:
  std::shared_ptr<void> handle_;
};

}  // namespace saccade::cuda
