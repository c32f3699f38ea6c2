#pragma once

#include "core/colour.hpp"
#include "core/tracking/maths/scalars.hpp"

namespace saccade::tracking {

/// The frame at full size and halved again and again, rounding down. The levels follow each other, rows packed.
struct Pyramid {
  static constexpr int max_levels = 7;

  Pixel* pixels = nullptr;
  int width = 0;
  int height = 0;
  int levels = 0;

  [[nodiscard]] static Pyramid for_size(int width, int height) {
    int levels = 1;
    while (levels < max_levels && lesser(width, height) >> levels > 0) ++levels;
    return {nullptr, width, height, levels};
  }

  [[nodiscard]] SACCADE_HD int pixels_before(int level) const {
    int count = 0;
    for (int finer = 0; finer < level; ++finer) count += (width >> finer) * (height >> finer);
    return count;
  }

  friend bool operator==(const Pyramid&, const Pyramid&) = default;
};

inline constexpr Pixel even_bytes = 0x00FF00FF;

/// The rounded mean of each byte.
SACCADE_HD Pixel mean_of(Pixel a, Pixel b, Pixel c, Pixel d) {
  const auto half = [&](int shift) {
    const Pixel sum = (a >> shift & even_bytes) + (b >> shift & even_bytes) + (c >> shift & even_bytes) +
                      (d >> shift & even_bytes) + 0x00020002;
    return (sum >> 2 & even_bytes) << shift;
  };
  return half(0) | half(8);
}

}  // namespace saccade::tracking
