#pragma once

#include <saccade/primitive_types.hpp>

#include "core/host_device.hpp"

namespace saccade {

using Bytes = Grid<const std::uint8_t>;

/// The elements from one row to the next.
template <class T>
SACCADE_HD std::ptrdiff_t stride_of(const Grid<T>& grid) {
  return grid.pitch / static_cast<std::ptrdiff_t>(sizeof(T));
}

template <class T>
SACCADE_HD T* row_of(const Grid<T>& grid, int y) {
  return grid.data + y * stride_of(grid);
}

SACCADE_HD int clamp_index(int index, int count) { return index < 0 ? 0 : (index < count ? index : count - 1); }

/// How many parts of `size` it takes to cover `count`.
SACCADE_HD constexpr int parts_to_cover(int count, int size) { return (count + size - 1) / size; }

template <class T>
[[nodiscard]] Grid<T> crop(const Grid<T>& grid, const Rectangle& part) {
  return {row_of(grid, part.y) + part.x, part.width, part.height, grid.pitch, grid.memory};
}

}  // namespace saccade
