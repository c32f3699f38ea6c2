#pragma once

#include <functional>
#include <memory>

#include "cuda/fovea/kernels.hpp"

namespace saccade::cuda {

/// Matrix products by cuBLASLt. The library is half a gigabyte and no part of the driver, so it is opened only when
/// a fovea needs it, and the program runs without.
class Products {
 public:
  /// Throws DeviceError if it is not installed.
  Products();

  /// The algorithm is the heuristic's choice, never one chosen by timing, so that results repeat.
  /// Returns a call that queues the product.
  [[nodiscard]] std::function<void()> prepare(const fovea::Product& product, const Queue& queue);

 private:
  std::shared_ptr<void> handle_;
};

}  // namespace saccade::cuda
