#pragma once

#include "cuda/kernel_chain.hpp"

// From sm_90 on, a kernel can be set up while the one before it still runs, which shortens a chain of small kernels.
namespace saccade::cuda {

/// Waits until the last kernel on the stream has ended. Every thread of a kernel that launch() starts must call this
/// before it touches memory that kernels write, and before it returns.
__device__ __forceinline__ void follow_last_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/// A block's place for a kernel that goes through a tensor backwards. It starts on what the kernel before it left in
/// the cache, and leaves there what the next reads first.
__device__ __forceinline__ int block_from_end() { return gridDim.x - 1 - blockIdx.x; }

template <class... Arguments>
void launch(void (*kernel)(Arguments...), dim3 blocks, int threads, int shared_bytes, KernelChain& chain,
            const Arguments&... arguments) {
  chain.add(kernel, {.blocks = blocks, .threads = dim3(threads), .shared_bytes = shared_bytes, .may_start_early = true},
            arguments...);
}

[[nodiscard]] constexpr int blocks_for(int items, int each) { return (items + each - 1) / each; }

}  // namespace saccade::cuda
