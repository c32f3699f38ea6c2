#pragma once

#include <cuda_fp16.h>

#include "cuda/fovea/kernels.hpp"

namespace saccade::cuda {

template <class... Arguments>
void launch(void (*kernel)(Arguments...), dim3 blocks, int threads, int shared_bytes, const Queue& queue,
            const Arguments&... arguments) {
  kernel<<<blocks, threads, shared_bytes, queue.stream>>>(arguments...);
  check(cudaGetLastError());
}

[[nodiscard]] constexpr int blocks_for(int items, int each) { return (items + each - 1) / each; }

}  // namespace saccade::cuda
