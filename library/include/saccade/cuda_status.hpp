#pragma once

#include <string>

namespace saccade {

struct CudaStatus {
  bool available = false;
  std::string detail;  ///< The GPU's name, or the reason why there is none to use.
};

/// Whether the CUDA backend can run on the calling thread's current device.
[[nodiscard]] CudaStatus cuda_status();

}  // namespace saccade
