#pragma once

#include "core/primitives/grid.hpp"

namespace saccade {

/// Working memory that grows to the largest request. A request does not keep the contents.
/// allocate(count) returns a smart pointer to that many elements in `memory`.
template <class T, Memory memory, auto allocate>
class GrowingGrid {
 public:
  [[nodiscard]] Grid<T> grid(int width, int height) {
    const std::size_t count = static_cast<std::size_t>(width) * height;
    if (count > capacity_) {
      values_ = allocate(count);
      capacity_ = count;
    }
    return {values_.get(), width, height, static_cast<std::ptrdiff_t>(width * sizeof(T)), memory};
  }

 private:
  decltype(allocate(0)) values_;
  std::size_t capacity_ = 0;
};

}  // namespace saccade
