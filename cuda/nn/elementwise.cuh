#pragma once

#include <cuda_fp16.h>

#include "core/nn/elementwise_kernel.hpp"
#include "cuda/launch.cuh"

namespace saccade::cuda {

inline constexpr int elementwise_threads = 128;

template <class Elementwise>
__global__ void __launch_bounds__(elementwise_threads) run_elementwise(const Elementwise operation, int items) {
  const int item = block_from_end() * elementwise_threads + threadIdx.x;
  follow_last_kernel();
  if (item < items) operation.template run<__half>(item);
}

}  // namespace saccade::cuda

namespace saccade::nn {

template <class Elementwise>
void queue_elementwise(const Elementwise& operation, cuda::KernelChain& chain) {
  const int items = operation.items();
  cuda::launch(cuda::run_elementwise<Elementwise>, cuda::blocks_for(items, cuda::elementwise_threads),
               cuda::elementwise_threads, 0, chain, operation, items);
}

}  // namespace saccade::nn
