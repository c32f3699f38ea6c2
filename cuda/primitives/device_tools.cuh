#pragma once

#include <cuda_pipeline_primitives.h>

#include "core/primitives/grid.hpp"

namespace saccade::cuda {

inline constexpr int warp_lanes = 32;
inline constexpr unsigned all_lanes = 0xFFFFFFFF;
/// Tiles travel to shared memory in chunks of this many bytes.
inline constexpr int chunk_bytes = 16;

/// The sum over this lane and those before it. The block's rows must be whole warps.
template <class T>
__device__ T sum_through_lane(T value) {
  const int lane = threadIdx.x % warp_lanes;
#pragma unroll
  for (int distance = 1; distance < warp_lanes; distance *= 2) {
    const T before = __shfl_up_sync(all_lanes, value, distance);
    if (lane >= distance) value += before;
  }
  return value;
}

__device__ inline std::uint32_t of_last_lane(std::uint32_t value) {
  return __shfl_sync(all_lanes, value, warp_lanes - 1);
}

/// Starts to copy the chunk at `x` of a row into shared memory. Where the chunk is unaligned or not wholly in the
/// row, its bytes come from byte_at(x) instead.
template <class ByteAt>
__device__ void stage_chunk(void* shared, const std::uint8_t* row, int x, int width, ByteAt byte_at) {
  if (x >= 0 && x + chunk_bytes <= width && reinterpret_cast<std::uintptr_t>(row + x) % chunk_bytes == 0) {
    __pipeline_memcpy_async(shared, row + x, chunk_bytes);
    return;
  }
  std::uint32_t words[chunk_bytes / 4] = {};
#pragma unroll
  for (int i = 0; i < chunk_bytes; ++i) words[i / 4] |= std::uint32_t{byte_at(x + i)} << (i % 4 * 8);
  *static_cast<uint4*>(shared) = {words[0], words[1], words[2], words[3]};
}

/// Waits for the chunks of every thread in the block.
__device__ inline void await_chunks() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
}

/// The blocks that cover a grid with tiles.
template <class T>
[[nodiscard]] dim3 tiles_over(const Grid<T>& grid, int tile_width, int tile_height) {
  return dim3(parts_to_cover(grid.width, tile_width), parts_to_cover(grid.height, tile_height));
}

}  // namespace saccade::cuda
