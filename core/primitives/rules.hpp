#pragma once

#include <bit>
#include <span>

#include "core/image/variance_filter.hpp"
#include "core/primitives/grid.hpp"

// What the results of the primitives mean. Both backends take every such decision here.
namespace saccade {

/// An integral image and its squared one. `Square` is std::uint64_t, or double as in OpenCV.
template <class Square>
struct Integrals {
  Grid<const std::uint32_t> sums;
  Grid<const Square> squares;
};

template <class Square>
SACCADE_HD bool has_variance(const Integrals<Square>& integrals, const Rectangle& window, int min_variance) {
  const auto& [sums, squares] = integrals;
  const auto [x, y, width, height] = window;
  if (x < 0 || y < 0 || width < 1 || height < 1 || width >= sums.width - x || height >= sums.height - y) return false;
  const auto count = static_cast<std::uint64_t>(width) * height;
  if (count > max_window_pixels) return false;
  // No variance of bytes reaches this, and below it the product with count² fits 64 bits.
  if (min_variance >= 128 * 128) return false;
  const std::uint32_t sum = window_sum(sums.data, stride_of(sums), x, y, width, height);
  const auto square = static_cast<std::uint64_t>(window_sum(squares.data, stride_of(squares), x, y, width, height));
  return scaled_variance(sum, square, count) >= count * count * min_variance;
}

/// The SSD of each window, and which windows compete. The costs of the others are unspecified.
struct CostMap {
  Grid<std::uint32_t> costs;
  Bytes kept;  ///< Without data, every window competes.

  [[nodiscard]] SACCADE_HD bool competes(int x, int y) const {
    if (x < 0 || y < 0 || x >= costs.width || y >= costs.height) return false;
    return kept.data == nullptr || row_of(kept, y)[x] != 0;
  }
};

/// Orders windows by cost, and then by row and column.
using Rank = unsigned long long;
inline constexpr Rank no_rank = ~Rank{0};

SACCADE_HD Rank rank_of(std::uint32_t cost, int x, int y) { return Rank{cost} << 32 | static_cast<Rank>(y << 16 | x); }

/// The sub-pixel offset along (dx, dy) of the first least cost, which is at (x, y).
SACCADE_HD float parabola_offset(const CostMap& map, int x, int y, int dx, int dy) {
  if (!map.competes(x - dx, y - dy) || !map.competes(x + dx, y + dy)) return 0;
  const double least = row_of(map.costs, y)[x];
  const double before = row_of(map.costs, y - dy)[x - dx] - least;  // Positive, or that window would have won.
  const double after = row_of(map.costs, y + dy)[x + dx] - least;
  return static_cast<float>((before - after) / (2 * (before + after)));
}

SACCADE_HD Match match_of(const CostMap& map, Rank best) {
  const auto x = static_cast<int>(best & 0xFFFF);
  const auto y = static_cast<int>(best >> 16 & 0xFFFF);
  return {x, y, row_of(map.costs, y)[x], parabola_offset(map, x, y, 1, 0), parabola_offset(map, x, y, 0, 1)};
}

struct Displacement {
  std::int16_t dx;
  std::int16_t dy;

  [[nodiscard]] SACCADE_HD bool within(int radius) const {
    return dx >= -radius && dx <= radius && dy >= -radius && dy <= radius;
  }
};

/// Displacements in the order in which they win ties. All that are within `radius` are there, among some that are not.
/// The list for one radius starts the list for any larger one, and lasts for ever.
[[nodiscard]] std::span<const Displacement> displacements_by_preference(int radius);

/// Divides the sum of a box of bytes by its area, to the nearest whole number, with one multiplication.
class BoxMean {
 public:
  explicit BoxMean(int radius) : area_((2 * radius + 1) * (2 * radius + 1)) {}

  SACCADE_HD std::uint8_t operator()(std::uint32_t sum) const {
    return static_cast<std::uint8_t>(std::uint64_t{sum + area_ / 2} * multiplier_ >> shift_);
  }

 private:
  // Exact because 2^shift exceeds 256 area², which bounds the dividend times the multiplier's rounding error.
  std::uint32_t area_;
  int shift_ = 8 + 2 * static_cast<int>(std::bit_width(area_));
  std::uint32_t multiplier_ = static_cast<std::uint32_t>((std::uint64_t{1} << shift_) / area_ + 1);
};

}  // namespace saccade
