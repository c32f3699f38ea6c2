#pragma once

#include "core/detection/yunet/registers.hpp"
#include "core/image/sampler.hpp"
#include "core/nn/elementwise.hpp"

// YuNet's own operations, which are run as those of elementwise.hpp are. Its pictures are large and its sums short, so
// layer by layer it would spend its time waiting for memory. Each operation therefore goes from one pointwise
// convolution's result to the next one's, and stores nothing between them. They take one picture, with packed rows.
namespace saccade::yunet {

using nn::pack_size;
using nn::Sides;
using nn::Tensor;
using nn::unrolled;

/// An item is so many pixels of a row. Two packs of sums for each fill the registers of AVX2.
inline constexpr int run_length = 6;

/// The channels of each pixel of a run.
template <int channels>
using Run = float[run_length][channels];

/// Where an item lies in a picture.
struct RunPlace {
  int x;
  int y;

  [[nodiscard]] SACCADE_HD static int runs_across(Sides sides) { return sides.over(run_length).width; }
  [[nodiscard]] SACCADE_HD static RunPlace of(int item, Sides sides) {
    return {item % runs_across(sides) * run_length, item / runs_across(sides)};
  }
};

/// Multiplies value_at(pixel, input), and calls take(pixel, first output, sums) for each pack of outputs. `layer` has a
/// row for each input, and then the bias.
template <int inputs, int outputs, class Number, class ValueAt, class Take>
SACCADE_HD void multiply_run(const ValueAt& value_at, const Number* layer, const Take& take) {
  for (int first = 0; first < outputs; first += 2 * pack_size) {
    Register<Number> sums[2 * run_length];
    unrolled<2 * run_length>([&](int at) { sums[at].load(layer + inputs * outputs + first + at % 2 * pack_size); });
    for (int input = 0; input < inputs; ++input) {
      Register<Number> weights[2];
      unrolled<2>([&](int at) { weights[at].load(layer + input * outputs + first + at * pack_size); });
      unrolled<2 * run_length>([&](int at) { sums[at].add_product(weights[at % 2], value_at(at / 2, input)); });
    }
    unrolled<2 * run_length>([&](int at) { take(at / 2, first + at % 2 * pack_size, sums[at]); });
  }
}

/// Ends an operation: the pointwise convolution of its run.
template <int outputs, class Number, int inputs>
SACCADE_HD void store_pointwise(const Run<inputs>& values, const Tensor& layer, const Tensor& out, RunPlace place,
                                Sides sides) {
  auto* run = out.at<Number>(place.y * sides.width + place.x);
  const int count = sides.width - place.x;
  const auto value_at = [&](int pixel, int input) { return values[pixel][input]; };
  multiply_run<inputs, outputs>(value_at, layer.at<Number>(0), [&](int pixel, int first, const Register<Number>& sums) {
    if (pixel < count) sums.store(run + pixel * outputs + first);
  });
}

/// Samples a picture at another size.
struct Resample {
  tracking::Sampler picture;
  Pixel* out;
  Sides sides;  ///< Of `out`.

  [[nodiscard]] SACCADE_HD int items() const { return sides.area(); }
  template <class Number>
  SACCADE_HD void run(int item) const {
    out[item] = picture(item % sides.width, item / sides.width).colour;
  }
};

/// From pixels, which are black beyond the picture: a 3x3 convolution with a step of 2, a ReLU, and a pointwise one.
struct Stem {
  static constexpr int channels = 16;
  const Pixel* pixels;
  Sides sides;
  Tensor convolution;  ///< A row for each tap of blue, of green and of red, and then the bias.
  Tensor pointwise;
  Tensor out;
  Sides out_sides;

  [[nodiscard]] SACCADE_HD int items() const { return RunPlace::runs_across(out_sides) * out_sides.height; }
  template <class Number>
  SACCADE_HD void run(int item) const {
    const RunPlace place = RunPlace::of(item, out_sides);
    constexpr int span = 2 * pack_size;
    static_assert(2 * run_length < span);
    float rows[9][span];
    for (int down = 0; down < 3; ++down) {
      const nn::Place first{0, 2 * place.x - 1, 2 * place.y - 1 + down};
      const auto fill = [&](const auto& is_inside) {
        for (int column = 0; column < span; ++column) {
          const Pixel colour = is_inside(column) ? pixels[first.row(sides) + column] : 0;
          rows[down][column] = static_cast<float>(blue_of(colour));
          rows[3 + down][column] = static_cast<float>(green_of(colour));
          rows[6 + down][column] = static_cast<float>(red_of(colour));
        }
      };
      if (first.inside(sides) && first.x + span <= sides.width) {
        fill([](int) { return true; });
      } else {
        fill([&](int column) { return nn::Place{0, first.x + column, first.y}.inside(sides); });
      }
    }
    Run<channels> values = {};
    multiply_run<27, channels>(
        [&](int pixel, int input) { return rows[input / 3][2 * pixel + input % 3]; }, convolution.at<Number>(0),
        [&](int pixel, int first, const Register<Number>& sums) { sums.raise(&values[pixel][first]); });
    store_pointwise<channels, Number>(values, pointwise, out, place, out_sides);
  }
};

/// A depthwise 3x3 convolution, a ReLU, the greatest of each `step` by `step` pixels, and a pointwise convolution.
template <int inputs, int outputs, int step>
struct Separable {
  Tensor in;
  Sides sides;
  Tensor depthwise;  ///< A row for each tap, and then the bias.
  Tensor pointwise;
  Tensor out;

  [[nodiscard]] SACCADE_HD int items() const {
    return RunPlace::runs_across(sides.over(step)) * sides.over(step).height;
  }
  template <class Number>
  SACCADE_HD void run(int item) const {
    const RunPlace place = RunPlace::of(item, sides.over(step));
    Run<inputs> values = {};
    for (int part = 0; part < step * step; ++part) {
      const int x = step * place.x + part % step * run_length;
      const int y = step * place.y + part / step;
      float(*to)[inputs] = values + part % step * (run_length / step);
      if (x > 0 && x + run_length < sides.width) {
        spread<Number, true>(x, y, to);
      } else {
        spread<Number, false>(x, y, to);
      }
    }
    store_pointwise<outputs, Number>(values, pointwise, out, place, sides.over(step));
  }

 private:
  /// Raises `to` to the depthwise sums of the run of `in` at (x, y).
  template <class Number, bool clear_of_edges>
  SACCADE_HD void spread(int x, int y, float (*to)[inputs]) const {
    for (int first = 0; first < inputs; first += pack_size) {
      const Number* kernels = depthwise.at<Number>(0, first);
      Register<Number> sums[run_length];
      unrolled<run_length>([&](int at) { sums[at].load(kernels + 9 * inputs); });
      for (int down = y > 0 ? 0 : 1; down < nn::lesser(3, sides.height + 1 - y); ++down) {
        const Number* row = static_cast<const Number*>(in.data) + ((y + down - 1) * sides.width + x) * inputs + first;
        Register<Number> weights[3];
        unrolled<3>([&](int across) { weights[across].load(kernels + (3 * down + across) * inputs); });
        unrolled<run_length + 2>([&](int column) {
          if (!clear_of_edges && (x + column < 1 || x + column > sides.width)) return;
          Register<Number> value;
          value.load(row + (column - 1) * inputs);
          unrolled<3>([&](int across) {
            const int at = column - across;
            if (at >= 0 && at < run_length) sums[at].add_product(weights[across], value);
          });
        });
      }
      unrolled<run_length>([&](int at) { sums[at].raise(&to[at / step][first]); });
    }
  }
};

}  // namespace saccade::yunet
