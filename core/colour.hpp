#pragma once

#include <saccade/image.hpp>

#include "core/host_device.hpp"

namespace saccade {

/// Red, green, blue and their BT.601 grey in one word, from the low byte up.
using Pixel = std::uint32_t;

SACCADE_HD int red_of(Pixel pixel) { return static_cast<int>(pixel & 255); }
SACCADE_HD int green_of(Pixel pixel) { return static_cast<int>((pixel >> 8) & 255); }
SACCADE_HD int blue_of(Pixel pixel) { return static_cast<int>((pixel >> 16) & 255); }
SACCADE_HD int grey_of(Pixel pixel) { return static_cast<int>(pixel >> 24); }

SACCADE_HD Pixel make_pixel(int red, int green, int blue) {
  const auto grey = static_cast<Pixel>((77 * red + 150 * green + 29 * blue + 128) >> 8);
  return static_cast<Pixel>(red | green << 8 | blue << 16) | grey << 24;
}

/// YUV to RGB in fixed point, so that both backends see the same pixels.
struct YuvDecoder {
  static constexpr int fraction_bits = 14;
  int black, luma_gain, red_v, green_u, green_v, blue_u;

  SACCADE_HD Pixel operator()(int y, int u, int v) const {
    const int luma = (y - black) * luma_gain + (1 << (fraction_bits - 1));
    u -= 128;
    v -= 128;
    return make_pixel(to_byte(luma + red_v * v), to_byte(luma - green_u * u - green_v * v), to_byte(luma + blue_u * u));
  }

  SACCADE_HD static int to_byte(int fixed) {
    const int value = fixed >> fraction_bits;
    return value < 0 ? 0 : (value > 255 ? 255 : value);
  }
};

[[nodiscard]] YuvDecoder yuv_decoder(ColourMatrix matrix, ColourRange range);

/// The pixel of a luma and the chroma sample at (x, y) of a YUV image.
template <PixelFormat format>
SACCADE_HD Pixel with_chroma(const Image& image, const YuvDecoder& decode, int luma, int x, int y) {
  const std::uint8_t* chroma = image.planes[1].data + y * image.planes[1].pitch;
  if constexpr (format == PixelFormat::nv12) {
    return decode(luma, chroma[2 * x], chroma[2 * x + 1]);
  } else {
    return decode(luma, chroma[x], image.planes[2].data[y * image.planes[2].pitch + x]);
  }
}

/// The pixel at (x, y), which must lie inside the image, with the chroma of column `chroma_x`.
template <PixelFormat format>
SACCADE_HD Pixel read_pixel(const Image& image, const YuvDecoder& decode, int x, int chroma_x, int y) {
  const std::uint8_t* row = image.planes[0].data + y * image.planes[0].pitch;
  if constexpr (format == PixelFormat::grey) {
    return row[x] * 0x01010101U;
  } else if constexpr (format == PixelFormat::bgr) {
    return make_pixel(row[3 * x + 2], row[3 * x + 1], row[3 * x]);
  } else if constexpr (format == PixelFormat::rgb) {
    return make_pixel(row[3 * x], row[3 * x + 1], row[3 * x + 2]);
  } else {
    return with_chroma<format>(image, decode, row[x], chroma_x, y >> 1);
  }
}

/// The pixel at (x, y), which must lie inside the image. Chroma comes from the nearest sample.
SACCADE_HD Pixel read_pixel(const Image& image, const YuvDecoder& decode, int x, int y) {
  if (image.format == PixelFormat::nv12) return read_pixel<PixelFormat::nv12>(image, decode, x, x >> 1, y);
  if (image.format == PixelFormat::i420) return read_pixel<PixelFormat::i420>(image, decode, x, x >> 1, y);
  if (image.format == PixelFormat::bgr) return read_pixel<PixelFormat::bgr>(image, decode, x, 0, y);
  if (image.format == PixelFormat::rgb) return read_pixel<PixelFormat::rgb>(image, decode, x, 0, y);
  return read_pixel<PixelFormat::grey>(image, decode, x, 0, y);
}

}  // namespace saccade
