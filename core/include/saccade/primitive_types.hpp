#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <saccade/image.hpp>

namespace saccade {

inline constexpr int max_pattern_side = 256;       ///< So that an SSD fits 32 bits.
inline constexpr int max_window_pixels = 1 << 24;  ///< So that a window's sum fits 32 bits.
inline constexpr int max_patch_radius = 7;
inline constexpr int max_search_radius = 32;
inline constexpr int max_box_radius = 1024;

/// A view of rows of values that someone else owns.
template <class T>
struct Grid {
  T* data = nullptr;
  int width = 0;  ///< In values, so three for each pixel of a bgr image.
  int height = 0;
  std::ptrdiff_t pitch = 0;  ///< Bytes from one row to the next: at least a row's own, and a multiple of sizeof(T).
  Memory memory = Memory::host;

  template <std::same_as<const T> Constant>
  operator Grid<Constant>() const {
    return {data, width, height, pitch, memory};
  }
};

/// Where a pattern fits an image best.
struct Match {
  int x = 0;  ///< Of the pattern's top-left pixel.
  int y = 0;
  std::uint32_t cost = 0;  ///< The sum of squared differences (SSD) there.
  /// From -0.5 to 0.5: added to x, the minimum of the parabola through the costs at x - 1, x and x + 1. It is 0 where
  /// one of these is outside the image or was rejected.
  float offset_x = 0;
  float offset_y = 0;

  friend bool operator==(const Match&, const Match&) = default;
};

/// A rectangle of whole pixels.
struct Rectangle {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

/// Where a pixel went, and the SSD between its patch and the patch there.
struct alignas(8) Motion {
  std::int16_t dx = 0;
  std::int16_t dy = 0;
  std::uint32_t cost = 0;

  friend bool operator==(const Motion&, const Motion&) = default;
};

}  // namespace saccade
