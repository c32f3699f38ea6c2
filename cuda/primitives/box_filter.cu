#include "cuda/primitives/cuda_primitives.hpp"
#include "cuda/primitives/device_tools.cuh"

// A small box is filtered in one pass, from a tile with an apron in shared memory. A large one, whose apron would
// dwarf the tile, takes a pass down the columns and a pass along the rows.
namespace saccade::cuda {
namespace {

constexpr int max_tiled_radius = 16;
constexpr int tile_bytes = 4 * warp_lanes;  // A lane makes four neighbouring samples.
constexpr int warps = 8;
constexpr int warp_rows = 4;
constexpr int tile_rows = warps * warp_rows;
constexpr int max_apron_bytes = 3 * max_tiled_radius;
constexpr int batch = 6;
constexpr int max_staged_rows = parts_to_cover(tile_rows + 2 * max_tiled_radius, batch) * batch;
static_assert(max_apron_bytes % chunk_bytes == 0);

/// Which bytes of the words round a lane's own belong in the row sum of each of its four samples. As weights of a dot
/// product, these serve any radius and any number of channels.
struct RowWeights {
  int reach;  // In words, to each side.
  std::uint32_t of[2 * max_apron_bytes / 4 + 1][4];
};

RowWeights row_weights(int radius, int channels) {
  RowWeights weights{parts_to_cover(radius * channels, 4), {}};
  for (int sample = 0; sample < 4; ++sample) {
    for (int dx = -radius; dx <= radius; ++dx) {
      const int byte = 4 * weights.reach + sample + dx * channels;
      weights.of[byte / 4][sample] |= 1U << (byte % 4 * 8);
    }
  }
  return weights;
}

struct alignas(chunk_bytes) Tile {
  std::uint8_t samples[max_staged_rows][tile_bytes + 2 * max_apron_bytes];
  ushort4 row_sums[max_staged_rows][warp_lanes];
};

/// The place in a row of the sample that stands for the one at `x`, which may be up to a tile beyond either end.
template <int channels>
__device__ int clamp_sample(int x, int samples) {
  const int channel = (x + channels * tile_bytes) % channels;
  return min(max(x, channel), samples - channels + channel);
}

template <int channels>
__device__ void stage(Tile& tile, const BoxFiltering& job, int left, int top) {
  constexpr int slots = 16;  // Threads to a row: at least its chunks, and cheap to divide by.
  const int apron = parts_to_cover(job.radius * channels, chunk_bytes) * chunk_bytes;
  const int x = threadIdx.x % slots * chunk_bytes - apron;
  if (x >= tile_bytes + apron) return;
  for (int y = threadIdx.x / slots; y < tile_rows + 2 * job.radius; y += warps * warp_lanes / slots) {
    const std::uint8_t* row = row_of(job.image, clamp_index(top - job.radius + y, job.image.height));
    stage_chunk(&tile.samples[y][max_apron_bytes + x], row, left + x, job.image.width,
                [&](int at) { return row[clamp_sample<channels>(at, job.image.width)]; });
  }
}

/// A warp takes `batch` rows at a time, so that each weight that it fetches serves them all.
__device__ void sum_rows(Tile& tile, const RowWeights& weights, int rows) {
  const int lane = threadIdx.x % warp_lanes;
  for (int top = threadIdx.x / warp_lanes * batch; top < rows; top += warps * batch) {
    std::uint32_t sums[batch][4] = {};
#pragma unroll 1
    for (int word = 0; word <= 2 * weights.reach; ++word) {
#pragma unroll
      for (int y = 0; y < batch; ++y) {
        const std::uint32_t samples = reinterpret_cast<const std::uint32_t*>(
            &tile.samples[top + y][max_apron_bytes])[lane - weights.reach + word];
#pragma unroll
        for (int i = 0; i < 4; ++i) sums[y][i] = __dp4a(samples, weights.of[word][i], sums[y][i]);
      }
    }
#pragma unroll
    for (int y = 0; y < batch; ++y)
      tile.row_sums[top + y][lane] = make_ushort4(sums[y][0], sums[y][1], sums[y][2], sums[y][3]);
  }
}

__device__ void store_samples(const Grid<std::uint8_t>& grid, int x, int y, uchar4 samples) {
  std::uint8_t* to = row_of(grid, y) + x;
  if (x + 4 <= grid.width && reinterpret_cast<std::uintptr_t>(to) % 4 == 0) {
    *reinterpret_cast<uchar4*>(to) = samples;
    return;
  }
  const std::uint8_t each[4] = {samples.x, samples.y, samples.z, samples.w};
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    if (x + i < grid.width) to[i] = each[i];
  }
}

template <int channels>
__global__ void __launch_bounds__(warps* warp_lanes)
    filter_tile(BoxFiltering job, const __grid_constant__ RowWeights weights, BoxMean mean) {
  __shared__ Tile tile;
  const int left = blockIdx.x * tile_bytes;
  const int top = blockIdx.y * tile_rows;
  stage<channels>(tile, job, left, top);
  await_chunks();
  sum_rows(tile, weights, tile_rows + 2 * job.radius);
  __syncthreads();

  const int lane = threadIdx.x % warp_lanes;
  const int first = threadIdx.x / warp_lanes * warp_rows;
  uint4 box{};
  const auto add_row = [&](int y, int sign) {
    const ushort4 sums = tile.row_sums[y][lane];
    box = {box.x + sign * sums.x, box.y + sign * sums.y, box.z + sign * sums.z, box.w + sign * sums.w};
  };
  for (int y = first; y < first + 2 * job.radius; ++y) add_row(y, 1);
#pragma unroll
  for (int step = 0; step < warp_rows; ++step) {
    const int y = first + step;
    if (top + y >= job.blurred.height) return;
    add_row(y + 2 * job.radius, 1);
    store_samples(job.blurred, left + 4 * lane, top + y, {mean(box.x), mean(box.y), mean(box.z), mean(box.w)});
    add_row(y, -1);
  }
}

constexpr int column_threads = 128;

/// A thread slides down `rows` rows of one column.
__global__ void sum_columns(BoxFiltering job, int rows, Grid<std::uint32_t> columns) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= columns.width) return;
  const auto sample = [&](int y) { return __ldg(row_of(job.image, clamp_index(y, columns.height)) + x); };
  const int top = blockIdx.y * rows;
  std::uint32_t sum = 0;
#pragma unroll 8
  for (int y = top - job.radius; y <= top + job.radius; ++y) sum += sample(y);
#pragma unroll 8
  for (int y = top; y < min(top + rows, columns.height); ++y) {
    row_of(columns, y)[x] = sum;
    sum += sample(y + job.radius + 1) - sample(y - job.radius);
  }
}

/// A warp slides along one channel of one row, a pixel to a lane.
__global__ void filter_rows(BoxFiltering job, Grid<std::uint32_t> columns, BoxMean mean) {
  const int width = columns.width / job.channels;
  const int channel = threadIdx.y;
  const std::uint32_t* row = row_of(columns, blockIdx.x) + channel;
  const auto column = [&](int x) { return __ldg(row + clamp_index(x, width) * job.channels); };
  const int lane = threadIdx.x;
  std::uint32_t before = 0;  // The box of the pixel before the warp's first.
  for (int x = lane - job.radius - 1; x < job.radius; x += warp_lanes) before += column(x);
  before = of_last_lane(sum_through_lane(before));
#pragma unroll 4
  for (int left = 0; left < width; left += warp_lanes) {
    const int x = left + lane;
    const std::uint32_t box = before + sum_through_lane(column(x + job.radius) - column(x - job.radius - 1));
    if (x < width) row_of(job.blurred, blockIdx.x)[x * job.channels + channel] = mean(box);
    before = of_last_lane(box);
  }
}

}  // namespace

void CudaPrimitives::box_filter(const BoxFiltering& job, Stream stream) {
  const BoxMean mean(job.radius);
  if (job.radius <= max_tiled_radius) {
    const auto kernel = job.channels == 1 ? filter_tile<1> : filter_tile<3>;
    kernel<<<tiles_over(job.blurred, tile_bytes, tile_rows), warps * warp_lanes, 0, native(stream)>>>(
        job, row_weights(job.radius, job.channels), mean);
  } else {
    const Grid<std::uint32_t> columns = box_columns_.grid(job.image.width, job.image.height);
    const int rows = job.radius;  // So that the first box costs a thread no more than the sliding does.
    sum_columns<<<tiles_over(columns, column_threads, rows), column_threads, 0, native(stream)>>>(job, rows, columns);
    check(cudaGetLastError());
    filter_rows<<<columns.height, dim3(warp_lanes, job.channels), 0, native(stream)>>>(job, columns, mean);
  }
  check(cudaGetLastError());
}

}  // namespace saccade::cuda
