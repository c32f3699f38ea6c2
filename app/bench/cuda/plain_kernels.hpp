#pragma once

#include <cuda_runtime_api.h>

#include "core/primitives/backend.hpp"

// Yardsticks: kernels as one would first write them.
namespace saccade::bench {

void launch_empty_kernel(cudaStream_t stream);

/// Dense block matching with one thread for each pixel, which reads global memory.
void launch_plain_block_matching(const BlockMatching& job, cudaStream_t stream);

}  // namespace saccade::bench
