#include <algorithm>
#include <array>
#include <numeric>

#include "core/cpu/dispatch.hpp"
#include "core/primitives/cpu_primitives.hpp"

// SSD = sum(image²) - 2 sum(image * pattern) + sum(pattern²). The products are summed as floats, since that takes one
// fused instruction on every vector unit, and are moved to integers before they could round.
namespace saccade::cpu {
namespace {

// The windows that are compared together. Their sums fill twelve vector registers, and share each load.
constexpr int group_width = 32;
constexpr int group_rows = 3;
constexpr int ssd_band_rows = 16 * group_rows;

/// A float holds the sum of this many products of bytes exactly.
constexpr int exact_terms = (1 << 24) / (255 * 255);
static_assert(max_pattern_side <= exact_terms);

template <class T>
using Group = std::array<std::array<T, group_width>, group_rows>;

struct Pattern {
  int width;
  int height;
  Grid<float> padded;  // With group_rows - 1 rows of zeros above and below.
  std::uint32_t squares;
};

/// One worker's copy of the rows under a band of windows. Groups overhang it, into values that affect no result.
struct Band {
  Grid<float> pixels;
  Grid<std::uint32_t> squares;  // Their integral.
};

Pattern prepare(const Bytes& pattern, const Grid<float>& padded) {
  std::fill_n(padded.data, padded.width * padded.height, 0.0F);
  std::uint32_t squares = 0;
  for (int y = 0; y < pattern.height; ++y) {
    const std::uint8_t* row = row_of(pattern, y);
    std::copy_n(row, pattern.width, row_of(padded, y + group_rows - 1));
    squares = std::inner_product(row, row + pattern.width, row, squares);
  }
  return {pattern.width, pattern.height, padded, squares};
}

void load_band(const Bytes& rows, const Band& band) {
  const int width = rows.width;
  std::fill_n(band.squares.data, width + 1, 0);
  for (int y = 0; y < rows.height; ++y) {
    const std::uint8_t* pixels = row_of(rows, y);
    std::copy_n(pixels, width, row_of(band.pixels, y));
    const std::uint32_t* above = row_of(band.squares, y);
    std::uint32_t* below = row_of(band.squares, y + 1);
    std::uint32_t sum = below[0] = 0;
    for (int x = 0; x < width; ++x) {
      sum += pixels[x] * pixels[x];
      below[x + 1] = above[x + 1] + sum;
    }
  }
}

/// Adds the products of some rows of the image, counted from the group's first.
void add_products(const float* corner, std::ptrdiff_t stride, const Pattern& pattern, int first, int end,
                  Group<std::uint32_t>& products) {
  Group<float> sums{};
  for (int y = first; y < end; ++y) {
    for (int x = 0; x < pattern.width; ++x) {
      const float* pixels = corner + y * stride + x;
#pragma GCC unroll group_rows
      for (int row = 0; row < group_rows; ++row) {
        const float tap = pattern.padded.data[(y + group_rows - 1 - row) * pattern.width + x];
        for (int i = 0; i < group_width; ++i) sums[row][i] += tap * pixels[i];
      }
    }
  }
  for (int row = 0; row < group_rows; ++row) {
    for (int i = 0; i < group_width; ++i) products[row][i] += static_cast<int>(sums[row][i]);
  }
}

/// Fills `costs`, which is at most a group, for the windows from (left, top) of the band on.
void fill_group(const Band& band, const Pattern& pattern, int left, int top, const Grid<std::uint32_t>& costs) {
  Group<std::uint32_t> products{};
  const int exact_rows = exact_terms / pattern.width;
  for (int first = 0; first < pattern.height + group_rows - 1; first += exact_rows) {
    const int end = std::min(first + exact_rows, pattern.height + group_rows - 1);
    add_products(row_of(band.pixels, top) + left, stride_of(band.pixels), pattern, first, end, products);
  }
  for (int y = 0; y < costs.height; ++y) {
    for (int x = 0; x < group_width; ++x) {
      products[y][x] =
          window_sum(band.squares.data, stride_of(band.squares), left + x, top + y, pattern.width, pattern.height) +
          pattern.squares - 2 * products[y][x];
    }
    std::copy_n(products[y].begin(), costs.width, row_of(costs, y));
  }
}

bool any_competes(const CostMap& map, const Rectangle& windows) {
  if (map.kept.data == nullptr) return true;
  const Bytes kept = crop(map.kept, windows);
  int count = 0;
  for (int y = 0; y < kept.height; ++y) count = std::accumulate(row_of(kept, y), row_of(kept, y) + kept.width, count);
  return count > 0;
}

SACCADE_VECTORISED void fill_band(const Bytes& image, Pattern pattern, const CostMap& map, int top, Band band) {
  const int rows = std::min(ssd_band_rows, map.costs.height - top);
  if (!any_competes(map, {0, top, map.costs.width, rows})) return;
  load_band(crop(image, {0, top, image.width, rows + pattern.height - 1}), band);
  for (int x = 0; x < map.costs.width; x += group_width) {
    for (int y = 0; y < rows; y += group_rows) {
      const Rectangle windows{x, top + y, std::min(group_width, map.costs.width - x), std::min(group_rows, rows - y)};
      if (any_competes(map, windows)) fill_group(band, pattern, x, y, crop(map.costs, windows));
    }
  }
}

Rank best_in_row(const CostMap& map, int y) {
  Rank best = no_rank;
  for (int x = 0; x < map.costs.width; ++x) {
    if (map.competes(x, y)) best = std::min(best, rank_of(row_of(map.costs, y)[x], x, y));
  }
  return best;
}

}  // namespace

void CpuPrimitives::fill_costs(const Bytes& image, const Bytes& pattern, const CostMap& map) {
  const Pattern wanted = prepare(pattern, pattern_.grid(pattern.width, pattern.height + 2 * (group_rows - 1)));
  const int bands = parts_to_cover(map.costs.height, ssd_band_rows);
  const int width = image.width + group_width;
  const int rows = ssd_band_rows + pattern.height;
  const int workers = std::min(bands, pool_.threads());
  const Band all{band_pixels_.grid(width, rows * workers), band_squares_.grid(width, rows * workers)};
  pool_.for_each(bands, [&](int band, int worker) {
    const Rectangle own{0, worker * rows, width, rows};
    fill_band(image, wanted, map, band * ssd_band_rows, {crop(all.pixels, own), crop(all.squares, own)});
  });
}

void CpuPrimitives::ssd_map(const Bytes& image, const Bytes& pattern, const Grid<std::uint32_t>& costs, Stream) {
  fill_costs(image, pattern, {costs, {}});
}

std::optional<Match> CpuPrimitives::best_match(const Bytes& image, const Bytes& pattern, int min_variance, Stream) {
  const CostMap map{costs_.grid(image.width - pattern.width + 1, image.height - pattern.height + 1),
                    min_variance > 0 ? textured_windows(image, pattern, min_variance) : Bytes{}};
  fill_costs(image, pattern, map);
  Rank* ranks = row_ranks_.grid(map.costs.height, 1).data;
  pool_.for_each(map.costs.height, [&](int y, int) { ranks[y] = best_in_row(map, y); });
  const Rank best = *std::min_element(ranks, ranks + map.costs.height);
  if (best == no_rank) return std::nullopt;
  return match_of(map, best);
}

}  // namespace saccade::cpu
