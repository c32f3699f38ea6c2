#include "bench/cuda/plain_kernels.hpp"
#include "cuda/check.hpp"
#include "cuda/primitives/device_tools.cuh"

namespace saccade::bench {
namespace {

__global__ void do_nothing() {}

__device__ std::uint32_t patch_cost(const BlockMatching& job, int x, int y, int dx, int dy) {
  const auto pixel = [&](const Bytes& image, int column, int row) {
    return row_of(image, clamp_index(row, image.height)) + clamp_index(column, job.motion.width) * job.channels;
  };
  std::uint32_t cost = 0;
  for (int row = y - job.patch_radius; row <= y + job.patch_radius; ++row) {
    for (int column = x - job.patch_radius; column <= x + job.patch_radius; ++column) {
      const std::uint8_t* from = pixel(job.from, column, row);
      const std::uint8_t* to = pixel(job.to, column + dx, row + dy);
      const auto squared = [&](int channel) { return (from[channel] - to[channel]) * (from[channel] - to[channel]); };
      cost += job.channels == 1 ? squared(0) : squared(0) + squared(1) + squared(2);
    }
  }
  return cost;
}

__global__ void match_pixel(BlockMatching job) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= job.motion.width || y >= job.motion.height) return;
  Motion best{0, 0, 0xFFFFFFFF};
  for (int dy = -job.search_radius; dy <= job.search_radius; ++dy) {
    for (int dx = -job.search_radius; dx <= job.search_radius; ++dx) {
      const std::uint32_t cost = patch_cost(job, x, y, dx, dy);
      const bool shorter = dx * dx + dy * dy < best.dx * best.dx + best.dy * best.dy;
      if (cost < best.cost || (cost == best.cost && shorter))
        best = {static_cast<std::int16_t>(dx), static_cast<std::int16_t>(dy), cost};
    }
  }
  row_of(job.motion, y)[x] = best;
}

}  // namespace

void launch_empty_kernel(cudaStream_t stream) {
  do_nothing<<<1, 1, 0, stream>>>();
  cuda::check(cudaGetLastError());
}

void launch_plain_block_matching(const BlockMatching& job, cudaStream_t stream) {
  const dim3 block(32, 8);
  match_pixel<<<cuda::tiles_over(job.motion, block.x, block.y), block, 0, stream>>>(job);
  cuda::check(cudaGetLastError());
}

}  // namespace saccade::bench
