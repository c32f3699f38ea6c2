#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "core/host_device.hpp"

namespace saccade::tracking {

inline constexpr float pi = 3.14159265358979F;

// By value, unlike std::min and its kin, so that loops vectorise and kernels can pass constants.
template <class T>
SACCADE_HD T lesser(T a, T b) {
  return b < a ? b : a;
}
template <class T>
SACCADE_HD T greater(T a, T b) {
  return a < b ? b : a;
}
template <class T>
SACCADE_HD T clamp(T value, T low, T high) {
  return lesser(greater(value, low), high);
}

SACCADE_HD float square(float value) { return value * value; }

template <class T>
SACCADE_HD T mix(T from, T to, float share) {
  return from + (to - from) * share;
}

/// A running mean of a histogram's bin. It stops just above zero, since subnormal numbers are slow.
SACCADE_HD float learn_share(float share, float seen, float rate) { return greater(mix(share, seen, rate), 1e-12F); }

/// 0 up to `low`, 1 from `high` on, and linear between.
SACCADE_HD float ramp(float value, float low, float high) { return clamp((value - low) / (high - low), 0.0F, 1.0F); }

/// exp(-x) for x >= 0, within 0.002, without a library call.
SACCADE_HD float decay(float x) {
  return square(square(square(square(square(square(square(square(greater(1 - x / 256, 0.8F)))))))));
}

/// Where the parabola through three equally spaced values peaks, in steps from the middle one.
SACCADE_HD float parabola_peak(float before, float middle, float after) {
  const float curvature = 2 * middle - before - after;
  return curvature > 0 ? clamp(0.5F * (after - before) / curvature, -0.5F, 0.5F) : 0;
}

/// Calls body(std::integral_constant<int, i>) for each i below `count`, unrolled.
template <int count, int index = 0, class Body>
SACCADE_HD void unrolled(const Body& body) {
  if constexpr (index < count) {
    body(std::integral_constant<int, index>{});
    unrolled<count, index + 1>(body);
  }
}

/// cos(2 pi part / whole), for tables made at compile time.
constexpr float cos_of_turn(int part, int whole) {
  const double angle = 2 * 3.14159265358979323846 * (part % whole) / whole;
  double term = 1;
  double sum = 1;
  for (int order = 2; order < 48; order += 2) {
    term *= -angle * angle / (order * (order - 1));
    sum += term;
  }
  return static_cast<float>(sum);
}
constexpr float sin_of_turn(int part, int whole) { return cos_of_turn(4 * part + 3 * whole, 4 * whole); }

}  // namespace saccade::tracking
