#include <array>
#include <utility>

#include "cuda/primitives/cuda_primitives.hpp"
#include "cuda/primitives/device_tools.cuh"

// A lane keeps a column of the first image in registers, and tries one displacement at a time against a tile of the
// second in shared memory. A patch's cost is a sliding sum down the column, and then a sum over neighbouring lanes.
namespace saccade::cuda {
namespace {

constexpr int warps = 4;
constexpr int lane_rows = 12;  // The most for which the largest tile fits 48 KiB.
constexpr int tile_height = warps * lane_rows;
constexpr int shared_stride = warp_lanes + 2 * max_search_radius;

/// The last lanes of a warp only serve the patches of the others.
constexpr int tile_width(int patch_radius) { return warp_lanes - 2 * patch_radius; }
constexpr int shared_rows(const BlockMatching& job) { return tile_height + 2 * (job.patch_radius + job.search_radius); }

/// The channels of the nearest pixel, a byte each.
__device__ std::uint32_t packed_pixel(const BlockMatching& job, const Bytes& image, int x, int y) {
  const std::uint8_t* pixel =
      row_of(image, clamp_index(y, image.height)) + clamp_index(x, job.motion.width) * job.channels;
  return job.channels == 1 ? pixel[0] : pixel[0] | pixel[1] << 8 | pixel[2] << 16;
}

/// The sum over this lane and the count - 1 after it.
template <int count>
__device__ std::uint32_t sum_of_lanes(std::uint32_t value) {
  if constexpr (count == 1) {
    return value;
  } else if constexpr (count % 2 == 1) {
    return value + __shfl_down_sync(all_lanes, sum_of_lanes<count - 1>(value), 1);
  } else {
    const std::uint32_t half = sum_of_lanes<count / 2>(value);
    return half + __shfl_down_sync(all_lanes, half, count / 2);
  }
}

__device__ void stage_second_image(const BlockMatching& job, int left, int top, std::uint32_t* tile) {
  const int apron = job.patch_radius + job.search_radius;
  for (int y = threadIdx.y; y < shared_rows(job); y += warps) {
    for (int x = threadIdx.x; x < warp_lanes + 2 * job.search_radius; x += warp_lanes) {
      tile[y * shared_stride + x] = packed_pixel(job, job.to, left - apron + x, top - apron + y);
    }
  }
  __syncthreads();
}

template <int patch_radius>
__global__ void __launch_bounds__(warps* warp_lanes)
    match_tile(BlockMatching job, const Displacement* displacements, int count) {
  extern __shared__ std::uint32_t tile[];
  constexpr int side = 2 * patch_radius + 1;
  constexpr int column_rows = lane_rows + side - 1;
  stage_second_image(job, blockIdx.x * tile_width(patch_radius), blockIdx.y * tile_height, tile);

  const int x = blockIdx.x * tile_width(patch_radius) + threadIdx.x;
  const int top = blockIdx.y * tile_height + threadIdx.y * lane_rows;
  if (top >= job.motion.height) return;
  std::uint32_t column[column_rows];
#pragma unroll
  for (int y = 0; y < column_rows; ++y)
    column[y] = packed_pixel(job, job.from, x - patch_radius, top - patch_radius + y);
  std::uint32_t best_costs[lane_rows];
  int best_numbers[lane_rows] = {};
  for (std::uint32_t& cost : best_costs) cost = 0xFFFFFFFF;

  const std::uint32_t* unmoved =
      tile + (threadIdx.y * lane_rows + job.search_radius) * shared_stride + threadIdx.x + job.search_radius;
  for (int number = 0; number < count; ++number) {
    const Displacement displacement = displacements[number];
    if (!displacement.within(job.search_radius)) continue;
    const std::uint32_t* moved = unmoved + displacement.dy * shared_stride + displacement.dx;
    std::uint32_t above[column_rows + 1] = {};
#pragma unroll
    for (int y = 0; y < column_rows; ++y) {
      const std::uint32_t differences = __vabsdiffu4(column[y], moved[y * shared_stride]);
      above[y + 1] = __dp4a(differences, differences, above[y]);
    }
#pragma unroll
    for (int y = 0; y < lane_rows; ++y) {
      const std::uint32_t cost = sum_of_lanes<side>(above[y + side] - above[y]);
      if (cost < best_costs[y]) best_numbers[y] = number;
      best_costs[y] = min(cost, best_costs[y]);
    }
  }

  if (static_cast<int>(threadIdx.x) >= tile_width(patch_radius) || x >= job.motion.width) return;
#pragma unroll
  for (int y = 0; y < lane_rows; ++y) {
    const Displacement best = displacements[best_numbers[y]];
    if (top + y < job.motion.height) row_of(job.motion, top + y)[x] = {best.dx, best.dy, best_costs[y]};
  }
}

template <int... patch_radii>
auto kernel_for(int patch_radius, std::integer_sequence<int, patch_radii...>) {
  return std::array{&match_tile<patch_radii>...}[patch_radius];
}

}  // namespace

void CudaPrimitives::match_blocks(const BlockMatching& job, Stream stream) {
  if (!displacements_) {
    const auto all = displacements_by_preference(max_search_radius);
    auto copy = make_device_array<Displacement>(all.size());
    check(cudaMemcpyAsync(copy.get(), all.data(), all.size_bytes(), cudaMemcpyHostToDevice, native(stream)));
    displacements_ = std::move(copy);
  }
  const auto kernel = kernel_for(job.patch_radius, std::make_integer_sequence<int, max_patch_radius + 1>{});
  const auto count = static_cast<int>(displacements_by_preference(job.search_radius).size());
  const std::size_t shared_bytes = shared_rows(job) * shared_stride * sizeof(std::uint32_t);
  kernel<<<tiles_over(job.motion, tile_width(job.patch_radius), tile_height), dim3(warp_lanes, warps), shared_bytes,
           native(stream)>>>(job, displacements_.get(), count);
  check(cudaGetLastError());
}

}  // namespace saccade::cuda
