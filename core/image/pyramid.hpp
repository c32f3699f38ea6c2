#pragma once

#include "core/colour.hpp"
#include "core/maths/scalars.hpp"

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

/// A rectangle of one level, in its pixels, with both ends included. It may reach beyond the frame.
struct PyramidPart {
  int level;
  float left, top, right, bottom;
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

/// The pixel at (x, y) of the second level. It comes straight from the image, which spares three conversions in four.
template <PixelFormat format>
SACCADE_HD Pixel read_half_size(const Image& image, const YuvDecoder& decode, int x, int y) {
  const std::uint8_t* above = image.planes[0].data + 2 * y * image.planes[0].pitch;
  const std::uint8_t* below = above + image.planes[0].pitch;
  const auto mean = [&](int at, int next) { return (above[at] + above[next] + below[at] + below[next] + 2) >> 2; };
  if constexpr (format == PixelFormat::grey) {
    return static_cast<Pixel>(mean(2 * x, 2 * x + 1)) * 0x01010101U;
  } else if constexpr (format == PixelFormat::bgr) {
    return make_pixel(mean(6 * x + 2, 6 * x + 5), mean(6 * x + 1, 6 * x + 4), mean(6 * x, 6 * x + 3));
  } else if constexpr (format == PixelFormat::rgb) {
    return make_pixel(mean(6 * x, 6 * x + 3), mean(6 * x + 1, 6 * x + 4), mean(6 * x + 2, 6 * x + 5));
  } else {
    return with_chroma<format>(image, decode, mean(2 * x, 2 * x + 1), x, y);
  }
}

}  // namespace saccade::tracking
