#pragma once

#include "cuda/check.hpp"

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
void launch(void (*kernel)(Arguments...), dim3 blocks, int threads, int shared_bytes, cudaStream_t stream,
            const Arguments&... arguments) {
  cudaLaunchConfig_t config{blocks, dim3(threads), static_cast<std::size_t>(shared_bytes), stream, nullptr, 0};
#if CUDART_VERSION >= 12030  // Older graphs cannot hold such a launch.
  cudaFuncAttributes compiled{};
  check(cudaFuncGetAttributes(&compiled, kernel));
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  config.attrs = &early;
  config.numAttrs = compiled.ptxVersion >= 90 ? 1 : 0;
#endif
  check(cudaLaunchKernelEx(&config, kernel, arguments...));
}

[[nodiscard]] constexpr int blocks_for(int items, int each) { return (items + each - 1) / each; }

}  // namespace saccade::cuda
