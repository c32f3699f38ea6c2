#pragma once

#include "cuda/nn/tensor_cores.cuh"

// Hopper's matrix instructions, which four warps give together and which run beside other work. Their sums lie in each
// warp's registers as for a single warp's. A side in shared memory is given by its descriptor.
namespace saccade::cuda {

inline constexpr int warpgroup_threads = 128;

/// Rows of halves in shared memory as those instructions want them: cut into panels of 128 or 64 bytes across, with
/// the 16-byte packs of each row shuffled so that eight rows start in different banks. It must be aligned to 1024.
template <int rows, int columns>
struct Panels {
  static constexpr int width = columns % 64 == 0 ? 64 : 32;
  static constexpr int packs = width / 8;
  __half values[columns / width][rows][width];

  __device__ __forceinline__ __half* pack(int panel, int row, int index) {
    return &values[panel][row][8 * (index ^ row * packs / 8 % packs)];
  }

  /// The descriptor of the matrix that starts at a row which 8 divides.
  [[nodiscard]] __device__ __forceinline__ std::uint64_t from(int row, int column) const {
    constexpr std::uint64_t layout = std::uint64_t{width == 64 ? 1 : 2} << 62 | std::uint64_t{width} << 32 |
                                     std::uint64_t{sizeof(values[0]) / 16} << 16;
    return layout | (shared_address(values) / 16 + ((column / width * rows + row) * width + column % width) / 8);
  }
};

#define SACCADE_FOUR(row) "+f"(sums[row][0]), "+f"(sums[row][1]), "+f"(sums[row][2]), "+f"(sums[row][3])
#define SACCADE_SIXTEEN(row) \
  SACCADE_FOUR(row), SACCADE_FOUR((row) + 1), SACCADE_FOUR((row) + 2), SACCADE_FOUR((row) + 3)
#define SACCADE_16_PLACES "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15"
#define SACCADE_32_PLACES \
  SACCADE_16_PLACES ", %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"

/// Starts the GEMM of 64x16 and 16x`columns` halves, which replaces the sums unless `add`. The right side has a row
/// for each of its columns.
template <int columns, bool add>
__device__ __forceinline__ void start_product(float (*sums)[4], std::uint64_t left, std::uint64_t right) {
  static_assert(columns == 32 || columns == 64);
  if constexpr (columns == 32) {
    asm volatile("wgmma.mma_async.sync.aligned.m64n32k16.f32.f16.f16 {" SACCADE_16_PLACES
                 "}, %16, %17, %18, 1, 1, 0, 0;"
                 : SACCADE_SIXTEEN(0)
                 : "l"(left), "l"(right), "n"(add ? 1 : 0));
  } else {
    asm volatile("wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {" SACCADE_32_PLACES
                 "}, %32, %33, %34, 1, 1, 0, 0;"
                 : SACCADE_SIXTEEN(0), SACCADE_SIXTEEN(4)
                 : "l"(left), "l"(right), "n"(add ? 1 : 0));
  }
}

/// Starts to add such a GEMM, whose left side is in registers as for a single warp's, and whose right side has a row
/// for each of its rows.
template <int columns>
__device__ __forceinline__ void start_adding(float (*sums)[4], const std::uint32_t (&left)[4], std::uint64_t right) {
  static_assert(columns == 64 || columns == 96);
  if constexpr (columns == 64) {
    asm volatile("wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {" SACCADE_32_PLACES
                 "}, {%32, %33, %34, %35}, %36, 1, 1, 1, 1;"
                 : SACCADE_SIXTEEN(0), SACCADE_SIXTEEN(4)
                 : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "l"(right));
  } else {
    asm volatile("wgmma.mma_async.sync.aligned.m64n96k16.f32.f16.f16 {" SACCADE_32_PLACES
                 ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47}, "
                 "{%48, %49, %50, %51}, %52, 1, 1, 1, 1;"
                 : SACCADE_SIXTEEN(0), SACCADE_SIXTEEN(4), SACCADE_SIXTEEN(8)
                 : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "l"(right));
  }
}

#undef SACCADE_FOUR
#undef SACCADE_SIXTEEN
#undef SACCADE_16_PLACES
#undef SACCADE_32_PLACES

/// Keeps the compiler from moving any use of the sums across this point.
template <int rows>
__device__ __forceinline__ void pin(float (&sums)[rows][4]) {
#pragma unroll
  for (int at = 0; at < 4 * rows; ++at) asm volatile("" : "+f"(sums[at / 4][at % 4])::"memory");
}

/// Runs the GEMMs that start() begins, all into `sums`.
template <int rows, class Start>
__device__ __forceinline__ void run_products(float (&sums)[rows][4], const Start& start) {
  pin(sums);
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
  start();
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
  asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
  pin(sums);
}

/// Ends a batch of copy_ahead().
__device__ __forceinline__ void end_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

/// Completes all but the block's last `pending` batches of copies, for products to read. Warps may call it from
/// different places.
template <int pending>
__device__ __forceinline__ void finish_copies_for_products() {
  asm volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory");
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  asm volatile("barrier.sync 1;" ::: "memory");
}

}  // namespace saccade::cuda
