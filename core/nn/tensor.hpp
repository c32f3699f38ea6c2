#pragma once

#include <cstddef>

#include "core/maths/scalars.hpp"

namespace saccade::nn {

using tracking::clamp;
using tracking::greater;
using tracking::lesser;
using tracking::mix;
using tracking::square;
using tracking::unrolled;

/// Channels come in whole packs, which is the width of a load.
inline constexpr int pack_size = 8;

struct Pack {
  float value[pack_size];

  SACCADE_HD float& operator[](int index) { return value[index]; }
  SACCADE_HD float operator[](int index) const { return value[index]; }
};

/// Rows of channels in a backend's memory and number type: float on the CPU, and half on CUDA. A picture has a row
/// for each pixel, and the pictures of a batch follow each other.
struct Tensor {
  void* data = nullptr;
  int rows = 0;
  int columns = 0;
  int stride = 0;  ///< Numbers from one row to the next.

  friend bool operator==(const Tensor&, const Tensor&) = default;

  [[nodiscard]] SACCADE_HD int packs() const { return columns / pack_size; }

  template <class Number>
  [[nodiscard]] SACCADE_HD Number* at(int row, int column = 0) const {
    return static_cast<Number*>(data) + static_cast<std::ptrdiff_t>(row) * stride + column;
  }

  template <class Number>
  [[nodiscard]] SACCADE_HD Pack load(int row, int pack) const {
    const auto stored = *reinterpret_cast<const Stored<Number>*>(at<Number>(row, pack * pack_size));
    Pack result;
    unrolled<pack_size>([&](int lane) { result[lane] = static_cast<float>(stored.value[lane]); });
    return result;
  }

  template <class Number>
  SACCADE_HD void store(int row, int pack, const Pack& values) const {
    Stored<Number> stored;
    unrolled<pack_size>([&](int lane) { stored.value[lane] = static_cast<Number>(values[lane]); });
    *reinterpret_cast<Stored<Number>*>(at<Number>(row, pack * pack_size)) = stored;
  }

 private:
  template <class Number>
  struct alignas(16) Stored {
    Number value[pack_size];
  };
};

SACCADE_HD Pack operator+(Pack a, const Pack& b) {
  unrolled<pack_size>([&](int lane) { a[lane] += b[lane]; });
  return a;
}

/// With erf by formula 7.1.28 of Abramowitz and Stegun, which is within 3e-7 and has no library call.
SACCADE_HD float gelu(float value) {
  const float x = lesser(fabsf(value) * 0.70710678F, 6.0F);
  const float base =
      1 +
      x * (0.0705230784F +
           x * (0.0422820123F + x * (0.0092705272F + x * (0.0001520143F + x * (0.0002765672F + x * 0.0000430638F)))));
  return greater(value, 0.0F) - 0.5F * fabsf(value) / square(square(square(square(base))));
}

}  // namespace saccade::nn
