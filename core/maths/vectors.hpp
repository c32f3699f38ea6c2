#pragma once

#include "core/maths/scalars.hpp"

namespace saccade::tracking {

/// A point, a displacement or a complex number.
struct Vec2 {
  float x;
  float y;
};

SACCADE_HD Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
SACCADE_HD Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
SACCADE_HD Vec2 operator*(Vec2 a, float scale) { return {a.x * scale, a.y * scale}; }
SACCADE_HD float dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
SACCADE_HD float length(Vec2 a) { return sqrtf(dot(a, a)); }

/// The complex product, which turns `a` by the angle of `b`.
SACCADE_HD Vec2 times(Vec2 a, Vec2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
SACCADE_HD Vec2 conjugate(Vec2 a) { return {a.x, -a.y}; }
SACCADE_HD Vec2 direction(float angle) { return {cosf(angle), sinf(angle)}; }

/// Several values that are summed in one pass.
template <int count>
struct Sums {
  static constexpr int size = count;
  float value[count];

  SACCADE_HD float& operator[](int index) { return value[index]; }
  SACCADE_HD float operator[](int index) const { return value[index]; }
};

/// The greatest of some values, and the first index that has it.
struct Best {
  float value;
  int index;
};

}  // namespace saccade::tracking
