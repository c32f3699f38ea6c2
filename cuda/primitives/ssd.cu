#include <algorithm>

#include "cuda/primitives/cuda_primitives.hpp"
#include "cuda/primitives/device_tools.cuh"

// SSD = sum(image²) - 2 sum(image * pattern) + sum(pattern²). The middle term runs on the int8 tensor cores: one row
// of the pattern, shifted by a pixel from each row of a matrix to the next, times a matrix whose columns are rows of
// the image, gives that row's share for 16 x 8 windows. The squares come from sliding sums.
namespace saccade::cuda {
namespace {

constexpr int tile_side = 64;   // Windows that a block compares, on each axis.
constexpr int piece_side = 64;  // A larger pattern is compared piece by piece, and the costs are added up.
constexpr int warps = 4;
constexpr int strip = tile_side / warps;  // A warp multiplies this many columns, and finishes this many rows.
constexpr int depth = 32;                 // Pixels of a row that one product takes.
constexpr int run = 8;                    // Windows below each other that share a column of the product.
constexpr int lane_windows = strip * tile_side / warp_lanes;

constexpr int padded_piece_width = parts_to_cover(piece_side + strip - 1, depth) * depth;
constexpr int image_pitch = tile_side - strip + padded_piece_width;
constexpr int image_rows = tile_side + piece_side;
/// Lanes read rows that are `run` apart, which would share banks without this gap after each run.
constexpr int run_pitch = run * image_pitch + depth;
constexpr int pattern_pitch = strip + padded_piece_width;  // Zeros lie on both sides of a row.

struct alignas(chunk_bytes) Tile {
  std::uint8_t image[image_rows / run * run_pitch];
  std::uint8_t pattern[piece_side][pattern_pitch];
  /// Lanes write rows that are `strip` apart, hence a gap after each strip.
  std::uint32_t products[warps][strip * tile_side + 16];
  std::uint32_t squares_before[warps][2][4 * warp_lanes];

  __device__ std::uint8_t* image_row(int y) { return image + y / run * run_pitch + y % run * image_pitch; }
};

struct Piece {
  Bytes image;  // Moved by the piece's place in the pattern.
  Bytes pattern;
  bool adds;   // To the costs of earlier pieces.
  Rank* best;  // Takes the least rank, unless it is null.
};

/// sums += a * b, for the fragments of a 16 x 32 and a 32 x 8 matrix of bytes.
__device__ void multiply_add(int (&sums)[4], const std::uint32_t (&a)[4], uint2 b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b.x), "r"(b.y));
#else
#pragma unroll
  for (int quarter = 0; quarter < 4; ++quarter) {
    asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0,%1}, {%2}, {%3}, {%0,%1};"
        : "+r"(sums[quarter % 2 * 2]), "+r"(sums[quarter % 2 * 2 + 1])
        : "r"(a[quarter]), "r"(quarter < 2 ? b.x : b.y));
  }
#endif
}

/// Copies `rows` rows of `chunks` chunks from (left, top) on, with zeros for what lies outside the source.
template <int chunks, class RowAt>
__device__ void stage(const Bytes& source, int left, int top, int rows, RowAt shared_row) {
  for (int index = threadIdx.x; index < rows * chunks; index += blockDim.x) {
    const int y = index / chunks;
    const int x = index % chunks * chunk_bytes;
    if (top + y >= source.height || left + x < 0 || left + x >= source.width) {
      *reinterpret_cast<uint4*>(shared_row(y) + x) = {};
      continue;
    }
    const std::uint8_t* row = row_of(source, top + y);
    stage_chunk(shared_row(y) + x, row, left + x, source.width,
                [&](int at) { return at < source.width ? row[at] : std::uint8_t{0}; });
  }
}

/// Fills the warp's columns of tile.products. The matrices are laid out so that loads are few: a lane supplies eight
/// neighbouring pixels and gets two neighbouring windows, and each row of the image that it loads serves a whole run.
__device__ void correlate(Tile& tile, int pattern_width, int pattern_runs) {
  const int left = threadIdx.x / warp_lanes * strip;
  const int group = threadIdx.x % warp_lanes / 4;
  const int member = threadIdx.x % 4;
  int sums[run][4] = {};
  for (int x = 8 * member; x - 8 * member < pattern_width + strip - 1; x += depth) {
    const std::uint8_t* image = tile.image_row(group * run) + left + x;
    const int first_tap = strip + x - (2 * group + 1);
    const int shift = first_tap % 4 * 8;
    uint2 rows[run];
#pragma unroll
    for (int y = 0; y < run; ++y) rows[y] = *reinterpret_cast<const uint2*>(image + y * image_pitch);
    for (int top = 0; top < pattern_runs * run; top += run) {
      image += run_pitch;
#pragma unroll
      for (int y = 0; y < run; ++y) {
        const auto* taps = reinterpret_cast<const std::uint32_t*>(tile.pattern[top + y]) + first_tap / 4;
        const std::uint32_t shifted[4] = {
            __funnelshift_rc(taps[0], taps[1], shift + 8), __funnelshift_rc(taps[0], taps[1], shift),
            __funnelshift_rc(taps[1], taps[2], shift + 8), __funnelshift_rc(taps[1], taps[2], shift)};
#pragma unroll
        for (int window = 0; window < run; ++window) multiply_add(sums[window], shifted, rows[(y + window) % run]);
        rows[y] = *reinterpret_cast<const uint2*>(image + y * image_pitch);
      }
    }
  }
#pragma unroll
  for (int y = 0; y < 2 * run; ++y) {
    const int(&four)[4] = sums[y % run];
    *reinterpret_cast<int2*>(&tile.products[member][y * tile_side + left + 2 * group]) = {four[y / run],
                                                                                          four[2 + y / run]};
  }
}

/// The sums of squares over the first one, two, three and four of a lane's four columns.
struct ColumnSquares {
  std::uint32_t through[4] = {};

  __device__ void add(const std::uint8_t* row) {
    const std::uint32_t pixels = reinterpret_cast<const std::uint32_t*>(row)[threadIdx.x % warp_lanes];
#pragma unroll
    for (int i = 0; i < 4; ++i) through[i] = __dp4a(pixels, pixels & 0xFFFFFFFF >> (24 - 8 * i), through[i]);
  }
};

__device__ std::uint32_t pattern_squares(const Tile& tile, int height) {
  constexpr int words = piece_side / 4;
  std::uint32_t sum = 0;
  for (int index = threadIdx.x % warp_lanes; index < height * words; index += warp_lanes) {
    const std::uint32_t pixels =
        reinterpret_cast<const std::uint32_t*>(tile.pattern[index / words] + strip)[index % words];
    sum = __dp4a(pixels, pixels, sum);
  }
  return of_last_lane(sum_through_lane(sum));
}

/// The costs of a lane's windows, which are two in each of the warp's rows.
__device__ void finish_costs(Tile& tile, int width, int height, std::uint32_t (&costs)[lane_windows]) {
  const int warp = threadIdx.x / warp_lanes;
  const int lane = threadIdx.x % warp_lanes;
  const int top = warp * strip;
  const std::uint32_t constant = pattern_squares(tile, height);
  ColumnSquares entered;
  ColumnSquares left;
#pragma unroll 4
  for (int y = 0; y < height - 1; ++y) entered.add(tile.image_row(top + y));
#pragma unroll
  for (int y = 0; y < strip; ++y) {
    entered.add(tile.image_row(top + y + height - 1));
    const auto through = [&](int i) { return entered.through[i] - left.through[i]; };
    const std::uint32_t earlier = sum_through_lane(through(3)) - through(3);
    std::uint32_t* before = tile.squares_before[warp][y % 2];  // Two in turn, so that one barrier a row is enough.
    reinterpret_cast<uint4*>(before)[lane] = {earlier, earlier + through(0), earlier + through(1),
                                              earlier + through(2)};
    left.add(tile.image_row(top + y));
    __syncwarp();
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int x = half * warp_lanes + lane;
      costs[2 * y + half] = before[x + width] - before[x] + constant - 2 * tile.products[warp][y * tile_side + x];
    }
  }
}

/// Calls visit(number, x, y) for those of the lane's windows whose bits are set, in row order.
template <class Visit>
__device__ void for_each_window(std::uint32_t bits, Visit visit) {
  const int left = blockIdx.x * tile_side + threadIdx.x % warp_lanes;
  const int top = blockIdx.y * tile_side + threadIdx.x / warp_lanes * strip;
#pragma unroll
  for (int number = 0; number < lane_windows; ++number) {
    if (bits >> number & 1) visit(number, left + number % 2 * warp_lanes, top + number / 2);
  }
}

/// A bit for each of the lane's windows.
__device__ std::uint32_t competing_windows(const CostMap& map) {
  std::uint32_t bits = 0;
  for_each_window(~0U, [&](int number, int x, int y) {
    bits |= std::uint32_t{x < map.costs.width && y < map.costs.height} << number;
  });
  if (map.kept.data == nullptr) return bits;
  std::uint8_t kept[lane_windows] = {};  // All are loaded before any is used, so that the loads overlap.
  for_each_window(bits, [&](int number, int x, int y) { kept[number] = row_of(map.kept, y)[x]; });
  bits = 0;
  for_each_window(~0U, [&](int number, int, int) { bits |= std::uint32_t{kept[number]} << number; });
  return bits;
}

__device__ void offer(Rank rank, Rank* best) {
  for (int distance = 1; distance < warp_lanes; distance *= 2)
    rank = min(rank, __shfl_xor_sync(all_lanes, rank, distance));
  if (threadIdx.x % warp_lanes == 0) atomicMin(best, rank);
}

__global__ void __launch_bounds__(warps* warp_lanes, 4) compare_piece(Piece piece, CostMap map) {
  __shared__ Tile tile;
  const std::uint32_t competing = competing_windows(map);
  if (__syncthreads_or(competing != 0) == 0) return;

  const int runs = parts_to_cover(piece.pattern.height, run);
  stage<image_pitch / chunk_bytes>(piece.image, blockIdx.x * tile_side, blockIdx.y * tile_side, tile_side + runs * run,
                                   [&](int y) { return tile.image_row(y); });
  stage<pattern_pitch / chunk_bytes>(piece.pattern, -strip, 0, runs * run, [&](int y) { return tile.pattern[y]; });
  await_chunks();
  correlate(tile, piece.pattern.width, runs);
  __syncthreads();

  std::uint32_t costs[lane_windows];
  finish_costs(tile, piece.pattern.width, piece.pattern.height, costs);
  if (piece.adds) {
    std::uint32_t earlier[lane_windows] = {};
    for_each_window(competing, [&](int number, int x, int y) { earlier[number] = row_of(map.costs, y)[x]; });
    for_each_window(~0U, [&](int number, int, int) { costs[number] += earlier[number]; });
  }
  for_each_window(competing, [&](int number, int x, int y) { row_of(map.costs, y)[x] = costs[number]; });
  if (piece.best == nullptr) return;
  Rank best = no_rank;
  for_each_window(competing, [&](int number, int x, int y) { best = min(best, rank_of(costs[number], x, y)); });
  offer(best, piece.best);
}

/// A negative x stands for no match.
__global__ void report_match(CostMap map, const Rank* best, Match* match) {
  *match = *best == no_rank ? Match{.x = -1} : match_of(map, *best);
}

void fill_costs(const Bytes& image, const Bytes& pattern, const CostMap& map, Rank* best, cudaStream_t stream) {
  for (int y = 0; y < pattern.height; y += piece_side) {
    for (int x = 0; x < pattern.width; x += piece_side) {
      const Rectangle part{x, y, std::min(piece_side, pattern.width - x), std::min(piece_side, pattern.height - y)};
      const bool last = x + part.width == pattern.width && y + part.height == pattern.height;
      const Piece piece{crop(image, {x, y, image.width - x, image.height - y}), crop(pattern, part), x + y > 0,
                        last ? best : nullptr};
      compare_piece<<<tiles_over(map.costs, tile_side, tile_side), warps * warp_lanes, 0, stream>>>(piece, map);
      check(cudaGetLastError());
    }
  }
}

}  // namespace

void CudaPrimitives::ssd_map(const Bytes& image, const Bytes& pattern, const Grid<std::uint32_t>& costs,
                             Stream stream) {
  fill_costs(image, pattern, {costs, {}}, nullptr, native(stream));
}

std::optional<Match> CudaPrimitives::best_match(const Bytes& image, const Bytes& pattern, int min_variance,
                                                Stream stream) {
  if (!match_) match_ = make_pinned_array<Match>(1);
  const CostMap map{costs_.grid(image.width - pattern.width + 1, image.height - pattern.height + 1),
                    min_variance > 0 ? textured_windows(image, pattern, min_variance, stream) : Bytes{}};
  Rank* best = best_rank_.grid(1, 1).data;
  check(cudaMemsetAsync(best, 0xFF, sizeof(Rank), native(stream)));
  fill_costs(image, pattern, map, best, native(stream));
  report_match<<<1, 1, 0, native(stream)>>>(map, best, match_.get());
  check(cudaGetLastError());
  check(cudaStreamSynchronize(native(stream)));
  if (match_->x < 0) return std::nullopt;
  return *match_;
}

}  // namespace saccade::cuda
