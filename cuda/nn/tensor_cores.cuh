#pragma once

#include <cuda_fp16.h>

#include <cstdint>

#include "core/nn/tensor.hpp"

// A warp's matrix instructions, from sm_75 up. The PTX manual gives the layout of their fragments.
namespace saccade::cuda {

__device__ __forceinline__ int lane() { return threadIdx.x % 32; }

/// One instruction, which gives 0 for results too small to matter.
__device__ __forceinline__ float quick_exp2(float power) {
  float result;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(power));
  return result;
}

__device__ __forceinline__ std::uint32_t shared_address(const void* data) {
  return static_cast<std::uint32_t>(__cvta_generic_to_shared(data));
}

/// Starts to copy 16 bytes to shared memory, or zeros if not `wanted`.
__device__ __forceinline__ void copy_ahead(__half* to, const __half* from, bool wanted) {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared_address(to)), "l"(from),
               "r"(wanted ? 16 : 0));
#else
  *reinterpret_cast<uint4*>(to) = wanted ? *reinterpret_cast<const uint4*>(from) : uint4{};
#endif
}

/// Completes the whole block's copies.
__device__ __forceinline__ void finish_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  __syncthreads();
}

/// Four 8x8 matrices. Each thread gives the address of one of their 32 rows.
template <bool transposed>
__device__ __forceinline__ void load_matrices(std::uint32_t (&words)[4], const __half* row) {
  if constexpr (transposed) {  // NOLINT(bugprone-branch-clone): the instructions differ
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "r"(shared_address(row)));
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "r"(shared_address(row)));
  }
}

/// Adds the GEMM of 16x16 and 16x8 halves to 16x8 floats.
__device__ __forceinline__ void multiply_add(float (&sums)[4], const std::uint32_t (&left)[4], std::uint32_t upper,
                                             std::uint32_t lower) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, "
      "%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(upper), "r"(lower));
#else
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(left[2 * half]), "r"(left[2 * half + 1]), "r"(half == 0 ? upper : lower));
  }
#endif
}

/// Transposes the words of four neighbouring lanes. A fragment gives each a word of every pack, and memory is quicker
/// in whole packs.
__device__ __forceinline__ void trade_words(std::uint32_t (&words)[4]) {
#pragma unroll
  for (int turn = 0; turn < 4; ++turn) {
    const int distance = 1 + turn / 2;
    std::uint32_t& low = words[turn % 2 * (3 - distance)];
    std::uint32_t& high = words[turn % 2 * (3 - distance) + distance];
    const bool upper = (lane() & distance) != 0;
    const std::uint32_t given = __shfl_xor_sync(0xFFFFFFFF, upper ? low : high, distance);
    low = upper ? given : low;
    high = upper ? high : given;
  }
}

/// Eight halves, as one load or store.
struct alignas(16) PackWords {
  std::uint32_t word[4];

  __device__ __forceinline__ static PackWords at(const __half* first) {
    return *reinterpret_cast<const PackWords*>(first);
  }
  [[nodiscard]] __device__ __forceinline__ float2 pair(int index) const {
    return __half22float2(*reinterpret_cast<const __half2*>(&word[index]));
  }
  [[nodiscard]] __device__ __forceinline__ nn::Pack numbers() const {
    return {{pair(0).x, pair(0).y, pair(1).x, pair(1).y, pair(2).x, pair(2).y, pair(3).x, pair(3).y}};
  }
};

/// A lane's share of a stretch of one row, which four neighbouring lanes hold.
struct Stretch {
  static constexpr int length = 64;
  PackWords packs[length / 32];

  __device__ __forceinline__ explicit Stretch(const __half* first) {
#pragma unroll
    for (int pack = 0; pack < length / 32; ++pack) packs[pack] = PackWords::at(first + 32 * pack + lane() % 4 * 8);
  }
};

/// Adds the GEMMs of twice eight rows with eight others.
__device__ __forceinline__ void multiply_add(float (&sums)[4], const Stretch& upper, const Stretch& lower,
                                             const Stretch& right) {
#pragma unroll
  for (int step = 0; step < Stretch::length / 16; ++step) {
    const auto word = [&](const Stretch& row, int index) { return row.packs[step / 2].word[step % 2 * 2 + index]; };
    multiply_add(sums, {word(upper, 0), word(lower, 0), word(upper, 1), word(lower, 1)}, word(right, 0),
                 word(right, 1));
  }
}

__device__ __forceinline__ std::uint32_t to_halves(float low, float high) {
  const __half2 pair = __floats2half2_rn(low, high);
  return *reinterpret_cast<const std::uint32_t*>(&pair);
}

}  // namespace saccade::cuda
