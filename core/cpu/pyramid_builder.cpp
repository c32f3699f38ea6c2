#include "core/cpu/pyramid_builder.hpp"

#include "core/cpu/dispatch.hpp"
#include "core/cpu/serial_team.hpp"

namespace saccade::cpu {
namespace {

using tracking::Pyramid;

/// The rows that make one row of the coarsest level, so that bands are independent.
constexpr int band_rows = 1 << (Pyramid::max_levels - 1);

template <PixelFormat format>
void convert_rows(const Image image, const YuvDecoder decode, int top, int bottom, Pixel* pixels) {
  for (int y = top; y < bottom; ++y) {
    Pixel* row = pixels + y * image.width;
    // Two pixels a turn share their chroma, which lets the loop vectorise.
    SerialTeam{}.for_each(image.width / 2, [&](int pair) {
      row[2 * pair] = read_pixel<format>(image, decode, 2 * pair, pair, y);
      row[2 * pair + 1] = read_pixel<format>(image, decode, 2 * pair + 1, pair, y);
    });
    row[image.width - 1] = read_pixel(image, decode, image.width - 1, y);
  }
}

SACCADE_VECTORISED void build_band(const Image& image, const YuvDecoder& decode, const Pyramid& pyramid, int top) {
  const int bottom = tracking::lesser(top + band_rows, image.height);
  if (image.format == PixelFormat::grey) convert_rows<PixelFormat::grey>(image, decode, top, bottom, pyramid.pixels);
  if (image.format == PixelFormat::bgr) convert_rows<PixelFormat::bgr>(image, decode, top, bottom, pyramid.pixels);
  if (image.format == PixelFormat::nv12) convert_rows<PixelFormat::nv12>(image, decode, top, bottom, pyramid.pixels);
  if (image.format == PixelFormat::i420) convert_rows<PixelFormat::i420>(image, decode, top, bottom, pyramid.pixels);
  for (int level = 1; level < pyramid.levels; ++level) {
    const int fine_width = pyramid.width >> (level - 1);
    for (int y = top >> level; y < bottom >> level; ++y) {
      const Pixel* above = pyramid.pixels + pyramid.pixels_before(level - 1) + 2 * y * fine_width;
      const Pixel* below = above + fine_width;
      Pixel* row = pyramid.pixels + pyramid.pixels_before(level) + y * (fine_width / 2);
      SerialTeam{}.for_each(fine_width / 2, [&](int x) {
        row[x] = tracking::mean_of(above[2 * x], above[2 * x + 1], below[2 * x], below[2 * x + 1]);
      });
    }
  }
}

}  // namespace

void build_pyramid(const Image& image, const Pyramid& pyramid, ThreadPool& pool) {
  const YuvDecoder decode = yuv_decoder(image.matrix, image.range);
  const int bands = (image.height + band_rows - 1) / band_rows;
  // Waking a thread costs more than a small frame does.
  const int bands_a_task = tracking::greater(1, (1 << 18) / (band_rows * image.width));
  pool.for_each((bands + bands_a_task - 1) / bands_a_task, [&](int task, int) {
    const int end = tracking::lesser((task + 1) * bands_a_task, bands);
    for (int band = task * bands_a_task; band < end; ++band) build_band(image, decode, pyramid, band * band_rows);
  });
}

}  // namespace saccade::cpu
