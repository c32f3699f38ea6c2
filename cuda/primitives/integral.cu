#include "cuda/launch.cuh"
#include "cuda/primitives/cuda_primitives.hpp"
#include "cuda/primitives/device_tools.cuh"

// The integrals are twelve times the size of the image, so they are written once and never read. A first pass over the
// image alone totals each column above every band of rows; then each band finishes by itself.
namespace saccade::cuda {
namespace {

constexpr int band_rows = 9;  // The fewest that give 1080p no more bands than an H100 has multiprocessors.
/// A band's last row of the image only counts from the next band on.
constexpr int inner_rows = band_rows - 1;
constexpr int block_warps = 16;
constexpr int block_threads = block_warps * warp_lanes;

/// Four neighbouring pixels from each of a band's first rows. Beyond the image they repeat its edge, which only affects
/// results that are never stored.
template <int rows>
__device__ void load_pixels(const Bytes& image, int x, int band, std::uint32_t (&pixels)[rows]) {
  const auto each_row = [&](auto load) {
#pragma unroll
    for (int y = 0; y < rows; ++y) pixels[y] = load(row_of(image, min(band * band_rows + y, image.height - 1)));
  };
  if (x + 4 <= image.width && (reinterpret_cast<std::uintptr_t>(image.data) | image.pitch) % 4 == 0) {
    each_row([&](const std::uint8_t* row) { return *reinterpret_cast<const std::uint32_t*>(row + x); });
    return;
  }
  const auto inside = [&](int i) { return min(x + i, image.width - 1); };
  each_row([&](const std::uint8_t* row) {
    return row[inside(0)] | row[inside(1)] << 8 | row[inside(2)] << 16 | row[inside(3)] << 24;
  });
}

/// The sum and the sum of squares of one of the four columns.
__device__ uint2 column_total(const std::uint32_t (&pixels)[band_rows], int column) {
  uint2 total{};
#pragma unroll
  for (const std::uint32_t four : pixels) {
    const std::uint32_t pixel = four >> 8 * column & 0xFF;
    total = {total.x + pixel, total.y + pixel * pixel};
  }
  return total;
}

/// A block takes as many columns as it has warps. A thread totals four of them in one band, and then each warp adds up
/// the bands of one.
__global__ void __launch_bounds__(block_threads) total_columns(Bytes image, Grid<uint2> above) {
  constexpr int bands_at_once = 4 * warp_lanes;
  __shared__ uint2 totals[block_warps][bands_at_once + 1];
  const int left = blockIdx.x * block_warps;
  const int first_column = threadIdx.x % (block_warps / 4) * 4;
  const int slot = threadIdx.x / (block_warps / 4);
  follow_last_kernel();
  uint2 carried{};
  for (int band = slot; band - slot < above.height; band += bands_at_once) {
    std::uint32_t pixels[band_rows];
    load_pixels(image, left + first_column, band, pixels);
#pragma unroll
    for (int i = 0; i < 4; ++i) totals[first_column + i][slot] = column_total(pixels, i);
    __syncthreads();
#pragma unroll
    for (int first = 0; first < bands_at_once; first += warp_lanes) {
      uint2& own = totals[threadIdx.x / warp_lanes][first + threadIdx.x % warp_lanes];
      const uint2 through{sum_through_lane(own.x), sum_through_lane(own.y)};
      own = {carried.x + through.x - own.x, carried.y + through.y - own.y};
      carried = {carried.x + of_last_lane(through.x), carried.y + of_last_lane(through.y)};
    }
    __syncthreads();
#pragma unroll
    for (int column = first_column; column < first_column + 4; ++column) {
      if (band < above.height) row_of(above, band)[left + column] = totals[column][slot];
    }
  }
}

/// Four neighbouring columns of a band, which is what a thread takes.
struct Columns {
  uint2 above[4] = {};
  std::uint32_t pixels[inner_rows] = {};
};

__device__ Columns load_columns(const Bytes& image, const Grid<uint2>& above, int x, int band) {
  Columns columns;
  if (x >= image.width) return columns;
  load_pixels(image, x, band, columns.pixels);
#pragma unroll
  for (int i = 0; i < 4; ++i) columns.above[i] = row_of(above, band)[x + i];
  return columns;
}

/// Totals over a run of columns: of all that lies above the band, and of each of its rows.
struct Totals {
  std::uint64_t square_above;
  std::uint32_t sum_above;
  std::uint32_t sums[inner_rows];
  std::uint32_t squares[inner_rows];  // A whole row's fit 32 bits.
};

/// The totals of the first `count` of the four columns.
__device__ Totals totals_of(const Columns& columns, int count) {
  Totals totals{};
#pragma unroll
  for (int i = 0; i < count; ++i) {
    totals.sum_above += columns.above[i].x;
    totals.square_above += columns.above[i].y;
  }
#pragma unroll
  for (int y = 0; y < inner_rows; ++y) {
    const std::uint32_t pixels = columns.pixels[y] & static_cast<std::uint32_t>((1ULL << 8 * count) - 1);
    totals.sums[y] = __dp4a(pixels, 0x01010101U, 0U);
    totals.squares[y] = __dp4a(pixels, pixels, 0U);
  }
  return totals;
}

/// Applies `combine` to each pair of like fields.
template <class Combine>
__device__ Totals combined(Totals first, const Totals& second, Combine combine) {
  first.square_above = combine(first.square_above, second.square_above);
  first.sum_above = combine(first.sum_above, second.sum_above);
#pragma unroll
  for (int y = 0; y < inner_rows; ++y) {
    first.sums[y] = combine(first.sums[y], second.sums[y]);
    first.squares[y] = combine(first.squares[y], second.squares[y]);
  }
  return first;
}

__device__ Totals operator+(const Totals& first, const Totals& second) {
  return combined(first, second, [](auto a, auto b) { return a + b; });
}

__device__ Totals totals_before_lane(const Totals& own) {
  return combined(own, own, [](auto field, auto) { return sum_through_lane(field) - field; });
}

struct BandMemory {
  Totals of_warp[block_warps];
  Totals before_warp[block_warps + 1];  // The last is where the next stretch of columns starts.
  alignas(16) std::uint32_t sums[block_warps][4 * warp_lanes];
  alignas(16) std::uint64_t squares[block_warps][4 * warp_lanes];
};

/// The totals of all the columns left of a thread's own, those of earlier calls included.
__device__ Totals totals_before_thread(const Totals& own, BandMemory& shared) {
  const int warp = threadIdx.x / warp_lanes;
  const int lane = threadIdx.x % warp_lanes;
  const Totals in_warp = totals_before_lane(own);
  if (lane == warp_lanes - 1) shared.of_warp[warp] = in_warp + own;
  __syncthreads();
  if (warp == 0) {
    const Totals before = totals_before_lane(shared.of_warp[lane % block_warps]) + shared.before_warp[block_warps];
    __syncwarp();
    if (lane <= block_warps) shared.before_warp[lane] = before;
  }
  __syncthreads();
  return in_warp + shared.before_warp[warp];
}

/// Stores four neighbouring values from each lane. They pass through `staging`, so that stores coalesce at any pitch.
template <class T>
__device__ void store_values(const T (&values)[4], T* staging, const Grid<T>& grid, int warp_left, int y) {
  const int lane = threadIdx.x % warp_lanes;
#pragma unroll
  for (int i = 0; i < 4; ++i) staging[4 * lane + i] = values[i];
  __syncwarp();
  T* row = row_of(grid, y) + warp_left + lane;
#pragma unroll
  for (int x = 0; x < 4 * warp_lanes; x += warp_lanes) {
    if (warp_left + lane + x < grid.width) row[x] = staging[lane + x];
  }
  __syncwarp();
}

__global__ void __launch_bounds__(block_threads)
    integrate_band(Bytes image, Grid<uint2> above, Grid<std::uint32_t> sums, Grid<std::uint64_t> squares) {
  __shared__ BandMemory shared;
  if (threadIdx.x == 0) shared.before_warp[block_warps] = {};
  follow_last_kernel();
  const int band = blockIdx.x;
  const int warp = threadIdx.x / warp_lanes;
  for (int left = 0; left < sums.width; left += 4 * block_threads) {
    const Columns columns = load_columns(image, above, left + 4 * threadIdx.x, band);
    const Totals before = totals_before_thread(totals_of(columns, 4), shared);
    std::uint32_t sum[4] = {};
    std::uint64_t square[4] = {};
#pragma unroll
    for (int y = 0; y < band_rows; ++y) {
      if (band * band_rows + y >= sums.height) break;
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const Totals gain = before + totals_of(columns, i);
        sum[i] += y == 0 ? gain.sum_above : gain.sums[y - 1];
        square[i] += y == 0 ? gain.square_above : gain.squares[y - 1];
      }
      store_values(sum, shared.sums[warp], sums, left + warp * 4 * warp_lanes, band * band_rows + y);
      store_values(square, shared.squares[warp], squares, left + warp * 4 * warp_lanes, band * band_rows + y);
    }
  }
}

template <class Square>
__global__ void filter_list(Integrals<Square> integrals, const Rectangle* windows, std::size_t count, int min_variance,
                            std::uint8_t* keep) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) keep[index] = has_variance(integrals, windows[index], min_variance);
}

__global__ void filter_every_window(Integrals<std::uint64_t> integrals, int width, int height, int min_variance,
                                    Grid<std::uint8_t> kept) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y;
  if (x < kept.width) row_of(kept, y)[x] = has_variance(integrals, {x, y, width, height}, min_variance);
}

}  // namespace

void CudaPrimitives::integrate(const Bytes& image, const Grid<std::uint32_t>& sums, const Grid<std::uint64_t>& squares,
                               Stream stream) {
  const int strips = parts_to_cover(image.width, block_warps);
  const Grid<uint2> above = column_totals_.grid(strips * block_warps, parts_to_cover(sums.height, band_rows));
  total_columns<<<strips, block_threads, 0, native(stream)>>>(image, above);
  check(cudaGetLastError());
  KernelChain chain(native(stream));
  launch(integrate_band, above.height, block_threads, 0, chain, image, above, sums, squares);
}

void CudaPrimitives::filter_variance(const AnyIntegrals& integrals, std::span<const Rectangle> windows,
                                     int min_variance, std::span<std::uint8_t> keep, Stream stream) {
  const auto blocks = static_cast<unsigned>((windows.size() + block_threads - 1) / block_threads);
  std::visit(
      [&](const auto& typed) {
        filter_list<<<blocks, block_threads, 0, native(stream)>>>(typed, windows.data(), windows.size(), min_variance,
                                                                  keep.data());
      },
      integrals);
  check(cudaGetLastError());
}

Bytes CudaPrimitives::textured_windows(const Bytes& image, const Bytes& pattern, int min_variance, Stream stream) {
  const auto sums = sums_.grid(image.width + 1, image.height + 1);
  const auto squares = squares_.grid(image.width + 1, image.height + 1);
  const auto kept = kept_.grid(image.width - pattern.width + 1, image.height - pattern.height + 1);
  integrate(image, sums, squares, stream);
  filter_every_window<<<tiles_over(kept, block_threads, 1), block_threads, 0, native(stream)>>>(
      {sums, squares}, pattern.width, pattern.height, min_variance, kept);
  check(cudaGetLastError());
  return kept;
}

}  // namespace saccade::cuda
