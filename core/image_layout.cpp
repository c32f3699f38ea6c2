#include "core/image_layout.hpp"

#include <saccade/errors.hpp>
#include <string>

#include "core/checks.hpp"

namespace saccade {

int plane_count(PixelFormat format) {
  if (format == PixelFormat::i420) return 3;
  return format == PixelFormat::nv12 ? 2 : 1;
}

int samples_per_pixel(PixelFormat format) { return format == PixelFormat::bgr || format == PixelFormat::rgb ? 3 : 1; }

PlaneSize plane_size(const Image& image, int plane) {
  if (plane == 0) return {image.width * samples_per_pixel(image.format), image.height};
  return {(image.width + 1) / 2 * (image.format == PixelFormat::nv12 ? 2 : 1), (image.height + 1) / 2};
}

std::size_t packed_bytes(const Image& image) {
  std::size_t bytes = 0;
  for (int plane = 0; plane < plane_count(image.format); ++plane) {
    const PlaneSize size = plane_size(image, plane);
    bytes += static_cast<std::size_t>(size.row_bytes) * size.rows;
  }
  return bytes;
}

Image packed_like(const Image& image, const std::uint8_t* data, Memory memory) {
  Image packed = image;
  packed.memory = memory;
  for (int plane = 0; plane < plane_count(image.format); ++plane) {
    const PlaneSize size = plane_size(image, plane);
    packed.planes[plane] = {data, size.row_bytes};
    data += static_cast<std::size_t>(size.row_bytes) * size.rows;
  }
  return packed;
}

void check_image_size(int width, int height) {
  if (width >= 1 && height >= 1 && width <= max_image_side && height <= max_image_side) return;
  throw InputError("a picture of " + std::to_string(width) + "x" + std::to_string(height) +
                   " pixels is not supported: each side must be from 1 to " + std::to_string(max_image_side));
}

void check_image(const Image& image) {
  check_image_size(image.width, image.height);
  check_choice("the pixel format", image.format, PixelFormat::rgb);
  check_choice("the kind of memory", image.memory, Memory::device);
  check_choice("the colour matrix", image.matrix, ColourMatrix::bt2020);
  check_choice("the colour range", image.range, ColourRange::full);
  for (int plane = 0; plane < plane_count(image.format); ++plane) {
    const auto [data, pitch] = image.planes[plane];
    if (data == nullptr) throw InputError("plane " + std::to_string(plane) + " of the image is null");
    const int row_bytes = plane_size(image, plane).row_bytes;
    if (pitch < row_bytes) {
      throw InputError("plane " + std::to_string(plane) + " of the image has a pitch of " + std::to_string(pitch) +
                       " bytes, but its rows take " + std::to_string(row_bytes));
    }
  }
}

}  // namespace saccade
