#pragma once

#include <functional>

#include "core/cpu/dispatch.hpp"

namespace saccade::cuda {
class KernelChain;
}

namespace saccade::nn {

template <class Elementwise>
SACCADE_VECTORISED void run_items(const Elementwise operation, int first, int end) {
  for (int item = first; item < end; ++item) operation.template run<float>(item);
}

/// The CUDA backend defines this in elementwise.cuh. Each operation needs an explicit instantiation in a .cu file.
template <class Elementwise>
void queue_elementwise(const Elementwise& operation, cuda::KernelChain& chain);

/// Any operation that is written as those of elementwise.hpp are, compiled for both backends. So a model brings its own
/// operations, and no backend lists them.
struct ElementwiseKernel {
  int items;
  std::function<void(int first, int end)> run_on_cpu;
  std::function<void(cuda::KernelChain&)> queue_on_cuda;  ///< Empty in a build without CUDA.

  template <class Elementwise>
    requires requires(const Elementwise& operation) { operation.items(); }
  ElementwiseKernel(const Elementwise& operation)  // NOLINT(google-explicit-constructor)
      : items(operation.items()), run_on_cpu([operation](int first, int end) { run_items(operation, first, end); }) {
#if SACCADE_HAS_CUDA
    queue_on_cuda = [operation](cuda::KernelChain& chain) { queue_elementwise(operation, chain); };
#endif
  }
};

}  // namespace saccade::nn
