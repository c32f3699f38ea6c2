#pragma once

#include <cuda_runtime_api.h>

namespace saccade::cuda {

/// Runs an empty kernel on the current device, which fails if this build has no code that the card can run.
[[nodiscard]] cudaError_t try_kernel();

}  // namespace saccade::cuda
