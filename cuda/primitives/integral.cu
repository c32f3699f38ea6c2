#include "cuda/primitives/cuda_primitives.hpp"
#include "cuda/primitives/device_tools.cuh"

// The integrals are twelve times the size of the image, so they are written once and never read. A first pass over the
// image alone totals each column above every band of rows; then each band finishes by itself.
namespace saccade::cuda {
namespace {

constexpr int band_rows = 8;
constexpr int block_warps = 16;
constexpr int block_threads = block_warps * warp_lanes;

/// The sum and the sum of squares of one column in one band, added to `total`.
__device__ uint2 add_band(uint2 total, const Bytes& image, int x, int band) {
#pragma unroll
  for (int y = band * band_rows; y < (band + 1) * band_rows; ++y) {
    const std::uint32_t pixel = x < image.width && y < image.height ? row_of(image, y)[x] : 0;
    total = {total.x + pixel, total.y + pixel * pixel};
  }
  return total;
}

/// A block takes as many columns as it has warps, each cut into as many segments as a warp has lanes.
__global__ void __launch_bounds__(block_threads) total_columns(Bytes image, Grid<uint2> above) {
  __shared__ uint2 totals[block_warps][warp_lanes + 1];
  const int column = threadIdx.x % block_warps;
  const int segment = threadIdx.x / block_warps;
  const int x = blockIdx.x * block_warps + column;
  const int length = parts_to_cover(above.height, warp_lanes);
  const int first = segment * length;
  uint2 total{};
#pragma unroll 5
  for (int band = first; band < first + length; ++band) total = add_band(total, image, x, band);
  totals[column][segment] = total;
  __syncthreads();
  uint2& own = totals[threadIdx.x / warp_lanes][threadIdx.x % warp_lanes];
  own = {sum_through_lane(own.x) - own.x, sum_through_lane(own.y) - own.y};
  __syncthreads();
  if (x >= image.width) return;
  total = totals[column][segment];
  for (int band = first; band < min(first + length, above.height); ++band) {
    row_of(above, band)[x] = total;
    total = add_band(total, image, x, band);
  }
}

/// What a column of the integrals gains from one column of the image: from above the band, and from each of its rows.
struct Gains {
  std::uint32_t sums[band_rows + 1];
  std::uint32_t squares[band_rows];  // A whole row's fit 32 bits.
  std::uint64_t squares_above;
};

__device__ Gains gains_of(const Bytes& image, const Grid<uint2>& above, int x, int band) {
  Gains gains{};
  if (x < 0 || x >= image.width) return gains;
  const uint2 total = row_of(above, band)[x];
  gains.sums[band_rows] = total.x;
  gains.squares_above = total.y;
#pragma unroll
  for (int y = 0; y < band_rows; ++y) {
    gains.sums[y] = band * band_rows + y < image.height ? row_of(image, band * band_rows + y)[x] : 0;
  }
  return gains;
}

/// Calls visit(field of `gains`, the same field of `other`) for every field.
template <class Visit>
__device__ void for_each_field(Gains& gains, const Gains& other, Visit visit) {
#pragma unroll
  for (int y = 0; y <= band_rows; ++y) visit(gains.sums[y], other.sums[y]);
#pragma unroll
  for (int y = 0; y < band_rows; ++y) visit(gains.squares[y], other.squares[y]);
  visit(gains.squares_above, other.squares_above);
}

__device__ void scan_warp(Gains& gains) {
  for_each_field(gains, gains, [](auto& field, auto) { field = sum_through_lane(field); });
}

__device__ void add(Gains& gains, const Gains& other) {
  for_each_field(gains, other, [](auto& field, auto more) { field += more; });
}

/// Adds to each thread's gains those of all the threads before it, and of all earlier calls with the same `totals`,
/// whose first element starts as zeros.
__device__ void scan_block(Gains& gains, Gains (&totals)[block_warps + 1], Gains (&before)[block_warps]) {
  const int warp = threadIdx.x / warp_lanes;
  const int lane = threadIdx.x % warp_lanes;
  scan_warp(gains);
  if (lane == warp_lanes - 1) totals[warp + 1] = gains;
  __syncthreads();
  if (warp == 0) {
    Gains running = totals[min(lane, block_warps)];
    __syncwarp();
    scan_warp(running);
    if (lane < block_warps) before[lane] = running;
    if (lane == block_warps) totals[0] = running;
  }
  __syncthreads();
  add(gains, before[warp]);
}

__global__ void __launch_bounds__(block_threads, 2)
    integrate_band(Bytes image, Grid<uint2> above, Grid<std::uint32_t> sums, Grid<std::uint64_t> squares) {
  __shared__ Gains totals[block_warps + 1];
  __shared__ Gains before[block_warps];
  if (threadIdx.x == 0) totals[0] = {};
  const int band = blockIdx.x;
  Gains next = gains_of(image, above, static_cast<int>(threadIdx.x) - 1, band);
  for (int left = 0; left < sums.width; left += block_threads) {
    const int x = left + threadIdx.x;
    Gains gains = next;
    next = gains_of(image, above, x + block_threads - 1, band);
#pragma unroll
    for (int y = 0; y < band_rows; ++y) gains.squares[y] = gains.sums[y] * gains.sums[y];
    scan_block(gains, totals, before);
    if (x >= sums.width) continue;
    std::uint32_t sum = gains.sums[band_rows];
    std::uint64_t square = gains.squares_above;
#pragma unroll
    for (int y = 0; y < band_rows; ++y) {
      if (band * band_rows + y >= sums.height) break;
      row_of(sums, band * band_rows + y)[x] = sum;
      row_of(squares, band * band_rows + y)[x] = square;
      sum += gains.sums[y];
      square += gains.squares[y];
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
  const Grid<uint2> above = column_totals_.grid(image.width, parts_to_cover(sums.height, band_rows));
  total_columns<<<parts_to_cover(image.width, block_warps), block_threads, 0, native(stream)>>>(image, above);
  check(cudaGetLastError());
  integrate_band<<<above.height, block_threads, 0, native(stream)>>>(image, above, sums, squares);
  check(cudaGetLastError());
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
