#include <cuda_fp16.h>

#include "cuda/fovea/kernels.hpp"
#include "cuda/launch.cuh"

namespace saccade::cuda {
namespace {

constexpr int elementwise_threads = 128;

template <class Elementwise>
__global__ void __launch_bounds__(elementwise_threads) run_items(const Elementwise operation, int items) {
  const int item = block_from_end() * elementwise_threads + threadIdx.x;
  follow_last_kernel();
  if (item < items) operation.template run<__half>(item);
}

}  // namespace

void queue_elementwise(const fovea::Operation& operation, const Queue& queue) {
  std::visit(
      [&]<class Elementwise>(const Elementwise& elementwise) {
        if constexpr (requires { elementwise.items(); }) {
          const int items = elementwise.items();
          launch(run_items<Elementwise>, blocks_for(items, elementwise_threads), elementwise_threads, 0, queue.stream,
                 elementwise, items);
        }
      },
      operation);
}

}  // namespace saccade::cuda
