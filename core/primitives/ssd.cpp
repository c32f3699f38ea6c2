#include <algorithm>
#include <array>

#include "core/cpu/dispatch.hpp"
#include "core/primitives/cpu_primitives.hpp"

// The differences are squared and summed as floats, since that takes one fused instruction on every vector unit.
namespace saccade::cpu {
namespace {

constexpr int ssd_band_rows = 32;
/// Windows of a row that are compared together: enough independent sums to fill the vector unit's pipeline.
constexpr int run_length = 64;
/// A float holds the sum of this many squared bytes exactly.
constexpr int exact_terms = (1 << 24) / (255 * 255);
static_assert(max_pattern_side <= exact_terms);

void convert(const Bytes& from, const Grid<float>& to) {
  for (int y = 0; y < from.height; ++y) std::copy_n(row_of(from, y), from.width, row_of(to, y));
}

std::array<std::uint32_t, run_length> run_costs(const float* image, std::ptrdiff_t stride, const Grid<float>& pattern) {
  std::array<std::uint32_t, run_length> costs{};
  const int exact_rows = exact_terms / pattern.width;
  for (int top = 0; top < pattern.height; top += exact_rows) {
    std::array<float, run_length> sums{};
    for (int y = top; y < std::min(top + exact_rows, pattern.height); ++y) {
      for (int x = 0; x < pattern.width; ++x) {
        const float* pixels = image + y * stride + x;
        const float wanted = row_of(pattern, y)[x];
        for (int i = 0; i < run_length; ++i) sums[i] += (pixels[i] - wanted) * (pixels[i] - wanted);
      }
    }
    for (int i = 0; i < run_length; ++i) costs[i] += static_cast<int>(sums[i]);
  }
  return costs;
}

/// `band` is working memory, at least run_length wider than the image.
SACCADE_VECTORISED void fill_band(const Bytes& image, const Grid<float>& pattern, const CostMap& map, int top,
                                  const Grid<float>& band) {
  const int rows = std::min(ssd_band_rows, map.costs.height - top);
  convert(crop(image, {0, top, image.width, rows + pattern.height - 1}), band);
  for (int x = 0; x < map.costs.width; x += run_length) {
    const int count = std::min(run_length, map.costs.width - x);
    for (int y = top; y < top + rows; ++y) {
      if (map.kept.data != nullptr && std::count(row_of(map.kept, y) + x, row_of(map.kept, y) + x + count, 1) == 0)
        continue;
      const auto costs = run_costs(row_of(band, y - top) + x, stride_of(band), pattern);
      std::copy_n(costs.begin(), count, row_of(map.costs, y) + x);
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
  const Grid<float> wanted = pattern_.grid(pattern.width, pattern.height);
  convert(pattern, wanted);
  const int bands = parts_to_cover(map.costs.height, ssd_band_rows);
  const int rows = ssd_band_rows + pattern.height - 1;
  const Grid<float> scratch = bands_.grid(image.width + run_length, rows * std::min(bands, pool_.threads()));
  pool_.for_each(bands, [&](int band, int worker) {
    fill_band(image, wanted, map, band * ssd_band_rows, crop(scratch, {0, worker * rows, scratch.width, rows}));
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
