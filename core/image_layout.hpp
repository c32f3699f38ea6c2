#pragma once

#include <saccade/image.hpp>

namespace saccade {

struct PlaneSize {
  int row_bytes = 0;
  int rows = 0;
};

[[nodiscard]] int plane_count(PixelFormat format);
/// Of the first plane.
[[nodiscard]] int samples_per_pixel(PixelFormat format);
[[nodiscard]] PlaneSize plane_size(const Image& image, int plane);

/// The bytes that the planes need when they follow each other without padding.
[[nodiscard]] std::size_t packed_bytes(const Image& image);

/// An image like `image`, whose planes follow each other without padding from `data` on.
[[nodiscard]] Image packed_like(const Image& image, const std::uint8_t* data, Memory memory);

/// Throws InputError unless both sides are from 1 to max_image_side.
void check_image_size(int width, int height);

/// Throws InputError unless the size, pointers and pitches are usable.
void check_image(const Image& image);

}  // namespace saccade
