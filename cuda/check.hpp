#pragma once

#include <cuda_runtime_api.h>

namespace saccade::cuda {

/// Throws DeviceMemoryError or DeviceError, naming the place, and clears the runtime's pending error.
[[noreturn]] void throw_error(cudaError_t status, const char* file, int line);

/// Wrap every CUDA call in this, and follow every kernel launch with check(cudaGetLastError()).
inline void check(cudaError_t status, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  if (status != cudaSuccess) throw_error(status, file, line);
}

}  // namespace saccade::cuda
