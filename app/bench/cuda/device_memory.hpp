#pragma once

#include "cuda/check.hpp"

namespace saccade::bench {

/// On the whole device, by any program.
[[nodiscard]] inline double used_megabytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  cuda::check(cudaMemGetInfo(&free, &total));
  return static_cast<double>(total - free) / 1e6;
}

}  // namespace saccade::bench
