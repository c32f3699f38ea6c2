#pragma once

#include "core/image/variance_filter.hpp"
#include "core/maths/scalars.hpp"

namespace saccade::tracking {

/// The integral image of a small square.
template <class T, int side>
struct Integral {
  static constexpr int stride = (side + 1) | 1;
  T total[(side + 1) * stride];

  /// Stores the value at (x, y). Call integrate() when all are stored.
  SACCADE_HD void set(int x, int y, T value) { total[(y + 1) * stride + x + 1] = value; }

  [[nodiscard]] SACCADE_HD T sum(int x, int y, int width, int height) const {
    return window_sum(total, stride, x, y, width, height);
  }
};

/// Turns `count` squares of values into their integral images.
template <class Team, class T, int side>
SACCADE_HD void integrate(Team& team, Integral<T, side>* integrals, int count) {
  constexpr int stride = Integral<T, side>::stride;
  const auto accumulate = [](T* line, int step) {
    T sum = 0;
    line[0] = 0;
    for (int at = 1; at <= side; ++at) line[at * step] = sum += line[at * step];
  };
  team.for_grid(side, count, [&](int y, int which) { accumulate(integrals[which].total + (y + 1) * stride, 1); });
  team.for_grid(side + 1, count, [&](int x, int which) { accumulate(integrals[which].total + x, stride); });
}

}  // namespace saccade::tracking
