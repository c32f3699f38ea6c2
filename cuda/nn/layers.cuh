#pragma once

#include <cuda_fp16.h>

#include "cuda/nn/kernels.hpp"

// What the kernels of several layers share.
namespace saccade::cuda {

/// Has the blocks bring the weights into the L2 cache, without waiting for them.
__device__ __forceinline__ void prefetch([[maybe_unused]] const Upcoming& upcoming) {
#if __CUDA_ARCH__ >= 900
  constexpr int piece = 8192;
  if (threadIdx.x != 0) return;
  nn::unrolled<Upcoming::most>([&](int index) {
    const nn::Tensor& tensor = upcoming.tensors[index];
    const int bytes = tensor.rows * tensor.stride * static_cast<int>(sizeof(__half));
    for (int at = blockIdx.x * piece; at < bytes; at += gridDim.x * piece) {
      asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(static_cast<const char*>(tensor.data) + at),
                   "r"(min(piece, bytes - at)));
    }
  });
#endif
}

/// The GELU is Hendrycks and Gimpel's by tanh, which is one instruction, and about as exact as a half.
__device__ __forceinline__ nn::Pack activated(nn::Pack pack, nn::Activation activation) {
  if (activation == nn::Activation::relu) nn::unrolled<nn::pack_size>([&](int at) { pack[at] = fmaxf(pack[at], 0); });
  if (activation != nn::Activation::gelu) return pack;
  for (float& value : pack.value) {
    float tanh;
    asm("tanh.approx.f32 %0, %1;" : "=f"(tanh) : "f"(value * (0.7978846F + 0.03567741F * value * value)));
    value = fmaf(0.5F * value, tanh, 0.5F * value);
  }
  return pack;
}

}  // namespace saccade::cuda
