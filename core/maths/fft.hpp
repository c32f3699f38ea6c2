#pragma once

#include "core/maths/vectors.hpp"

namespace saccade::tracking {

inline constexpr int fft_side = 32;

/// A square of complex numbers. The odd row length keeps a column's elements in different banks of shared memory.
struct ComplexPlane {
  static constexpr int stride = fft_side + 1;
  float real[fft_side * stride];
  float imaginary[fft_side * stride];

  [[nodiscard]] SACCADE_HD Vec2 get(int x, int y) const { return {real[y * stride + x], imaginary[y * stride + x]}; }
  SACCADE_HD void set(int x, int y, Vec2 value) {
    real[y * stride + x] = value.x;
    imaginary[y * stride + x] = value.y;
  }
};

/// A radix-2 transform in registers. `Lanes` is a float, or a vector that holds several independent transforms.
template <int count, int stride, class Lanes>
SACCADE_HD void butterflies(const Lanes* real_in, const Lanes* imaginary_in, Lanes* real, Lanes* imaginary) {
  if constexpr (count == 1) {
    real[0] = real_in[0];
    imaginary[0] = imaginary_in[0];
  } else {
    constexpr int half = count / 2;
    butterflies<half, 2 * stride>(real_in, imaginary_in, real, imaginary);
    butterflies<half, 2 * stride>(real_in + stride, imaginary_in + stride, real + half, imaginary + half);
    unrolled<half>([&](auto index) {
      constexpr int k = index;
      constexpr float cosine = cos_of_turn(k, count);
      constexpr float sine = sin_of_turn(k, count);
      Lanes odd_real = real[half + k];
      Lanes odd_imaginary = imaginary[half + k];
      if constexpr (k > 0) {
        odd_real = real[half + k] * cosine + imaginary[half + k] * sine;
        odd_imaginary = imaginary[half + k] * cosine - real[half + k] * sine;
      }
      real[half + k] = real[k] - odd_real;
      imaginary[half + k] = imaginary[k] - odd_imaginary;
      real[k] += odd_real;
      imaginary[k] += odd_imaginary;
    });
  }
}

enum class Transform : std::uint8_t { forward, inverse };

/// Transforms `count` planes in place, without normalising.
template <class Team>
SACCADE_HD void fft(Team& team, Transform transform, ComplexPlane* planes, int count = 1) {
  for (ComplexPlane* plane = planes; plane != planes + count; ++plane) {
    // The inverse transform is the forward one with the real and imaginary parts exchanged.
    float* real = transform == Transform::forward ? plane->real : plane->imaginary;
    float* imaginary = transform == Transform::forward ? plane->imaginary : plane->real;
    team.template transform_lines<ComplexPlane::stride, 1>(real, imaginary);
    team.template transform_lines<1, ComplexPlane::stride>(real, imaginary);
  }
}

/// The frequencies of a real plane that say everything: the rows from 0 to the Nyquist one.
inline constexpr int spectrum_rows = fft_side / 2 + 1;
inline constexpr int spectrum_size = spectrum_rows * fft_side;

struct Spectrum {
  float real[spectrum_size];
  float imaginary[spectrum_size];

  [[nodiscard]] SACCADE_HD Vec2 get(int index) const { return {real[index], imaginary[index]}; }
  SACCADE_HD void set(int index, Vec2 value) {
    real[index] = value.x;
    imaginary[index] = value.y;
  }
};

SACCADE_HD int mirrored(int frequency) { return (fft_side - frequency) & (fft_side - 1); }

/// The Nyquist frequency, which has no sign, gives 0.
SACCADE_HD float signed_frequency(int frequency) {
  return static_cast<float>(frequency < fft_side / 2 ? frequency
                                                     : (frequency == fft_side / 2 ? 0 : frequency - fft_side));
}

/// One frequency of two real planes, which are transformed together as the two parts of a complex one.
struct FrequencyPair {
  Vec2 first;
  Vec2 second;
};

SACCADE_HD FrequencyPair unpack_pair(const ComplexPlane& plane, int x, int y) {
  const Vec2 here = plane.get(x, y);
  const Vec2 opposite = conjugate(plane.get(mirrored(x), mirrored(y)));
  const Vec2 difference = (here - opposite) * 0.5F;
  return {(here + opposite) * 0.5F, {difference.y, -difference.x}};
}

/// Fills a plane from pair_at(x, y), which is asked for the rows of a Spectrum.
template <class Team, class PairAt>
SACCADE_HD void pack_pairs(Team& team, ComplexPlane& plane, const PairAt& pair_at) {
  team.for_grid(fft_side, spectrum_rows, [&](int x, int y) {
    const auto [first, second] = pair_at(x, y);
    plane.set(x, y, {first.x - second.y, first.y + second.x});
    if (y % (fft_side / 2) != 0) plane.set(mirrored(x), mirrored(y), {first.x + second.y, second.x - first.y});
  });
}

}  // namespace saccade::tracking
