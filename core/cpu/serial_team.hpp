#pragma once

#include <cstring>
#include <saccade/track.hpp>

#include "core/cpu/lazy_pyramid.hpp"
#include "core/image/variance_filter.hpp"
#include "core/maths/fft.hpp"
#include "core/tracking/estimate.hpp"

namespace saccade::cpu {

/// A team of one thread with vector registers. The CUDA backend's BlockTeam offers the same operations to the threads
/// of a block. There, all threads make each call together, and a call's writes are visible to all when it returns.
struct SerialTeam {
  LazyPyramid* pyramid = nullptr;

  /// Must come before a part of the frame is read.
  void prepare(const tracking::PyramidPart& part) const { pyramid->build(part); }

  /// Calls body(index) for each index below `count`. No call may touch what another writes.
  template <class Body>
  void for_each(int count, const Body& body) const {
#pragma GCC ivdep
    for (int index = 0; index < count; ++index) body(index);
  }

  /// Like for_each, with body(x, y).
  template <class Body>
  void for_grid(int width, int height, const Body& body) const {
    for (int y = 0; y < height; ++y) for_each(width, [&](int x) { body(x, y); });
  }

  /// Like for_each, but the calls may add() to the same counters. The loop is not made for vectors.
  template <class Body>
  void for_each_in_turn(int count, const Body& body) const {
    for (int index = 0; index < count; ++index) body(index);
  }

  /// Has all the values made, by calls of body(first, count) for at most `most` of them, which may use the team. Other
  /// teams may take some of those calls, so a call leaves nothing else behind.
  template <class Value, class Body>
  void share_out(Value* /*values*/, int count, int most, const Body& body) const {
    for (int first = 0; first < count; first += most) body(first, tracking::lesser(most, count - first));
  }

  /// Returns the counter's value from before.
  static std::uint32_t add(std::uint32_t& counter, std::uint32_t amount) {
    return std::exchange(counter, counter + amount);
  }

  template <class Body>
  void once(const Body& body) const {
    body();
  }

  /// Writes the id last, so that whoever sees it has the whole track.
  static void publish(tracking::Estimate& place, const tracking::Estimate& estimate) { place = estimate; }

  /// Adds the Sums that terms(x, y) gives, in an order that is the same on every run.
  template <class Terms>
  auto sum_grid(int width, int height, const Terms& terms) const {
    using Total = decltype(terms(0, 0));
    constexpr int run = 32;
    float partial[Total::size][run] = {};
    for (int y = 0; y < height; ++y) {
      for (int first = 0; first < width; first += run) {
        for_each(tracking::lesser(run, width - first), [&](int lane) {
          const Total term = terms(first + lane, y);
          tracking::unrolled<Total::size>([&](int which) { partial[which][lane] += term[which]; });
        });
      }
    }
    Total total{};
    for (int which = 0; which < Total::size; ++which) {
      for (const float part : partial[which]) total[which] += part;
    }
    return total;
  }

  template <class Terms>
  auto sum(int count, const Terms& terms) const {
    return sum_grid(count, 1, [&](int index, int) { return terms(index); });
  }

  /// The greatest value(index), for a `count` of at least 1.
  template <class Value>
  [[nodiscard]] tracking::Best best(int count, const Value& value) const {
    tracking::Best best{value(0), 0};
    for (int index = 1; index < count; ++index) {
      const float next = value(index);
      if (next > best.value) best = {next, index};
    }
    return best;
  }

  /// Replaces each value by the sum of those up to it.
  static void accumulate(std::uint32_t* values, int count) {
    for (int index = 1; index < count; ++index) values[index] += values[index - 1];
  }

  /// Takes the Fourier transform of each line of a ComplexPlane, given the steps along a line and between two.
  template <int along, int between>
  static void transform_lines(float* real, float* imaginary) {
    for (int first = 0; first < tracking::fft_side * between; first += lanes * between) {
      Lanes in[2][tracking::fft_side];
      Lanes out[2][tracking::fft_side];
      load_lines(real + first, along, between, in[0]);
      load_lines(imaginary + first, along, between, in[1]);
      tracking::butterflies<tracking::fft_side, 1>(in[0], in[1], out[0], out[1]);
      store_lines(out[0], real + first, along, between);
      store_lines(out[1], imaginary + first, along, between);
    }
  }

  /// The sum of the products of a packed square and the window at `x` of rows that start on whole words.
  template <int side>
  static std::uint32_t sum_products(const std::uint8_t* rows, int x, int stride, const std::uint8_t* square) {
    std::uint8_t window[side * side];
    for (int y = 0; y < side; ++y) std::memcpy(window + y * side, rows + y * stride + x, side);
    int sum = 0;
    for (int at = 0; at < side * side; ++at)
      sum += static_cast<std::int16_t>(window[at]) * static_cast<std::int16_t>(square[at]);
    return static_cast<std::uint32_t>(sum);
  }

  /// The same, with the window's own sums.
  template <int side>
  static MatchSums sum_window(const std::uint8_t* rows, int x, int stride, const std::uint8_t* square) {
    std::uint8_t window[side * side];
    for (int y = 0; y < side; ++y) std::memcpy(window + y * side, rows + y * stride + x, side);
    std::uint16_t sum = 0;
    int squares = 0;
    int products = 0;
    static_assert(side * side * 255 <= UINT16_MAX);
    for (int at = 0; at < side * side; ++at) {
      const auto grey = static_cast<std::int16_t>(window[at]);
      sum = static_cast<std::uint16_t>(sum + grey);
      squares += grey * grey;
      products += grey * static_cast<std::int16_t>(square[at]);
    }
    return {{sum, static_cast<std::uint32_t>(squares)}, static_cast<std::uint32_t>(products)};
  }

 private:
  static constexpr int lanes = 8;
  using Lanes [[gnu::vector_size(lanes * sizeof(float))]] = float;

  /// Reads neighbouring lines of a plane, one into each lane.
  template <int length>
  static void load_lines(const float* first, int along, int between, Lanes (&lines)[length]) {
    for (int at = 0; at < length; ++at) std::memcpy(&lines[at], offset(first, at, along, between), sizeof(Lanes));
    if (between != 1) transpose(lines);
  }

  template <int length>
  static void store_lines(Lanes (&lines)[length], float* first, int along, int between) {
    if (between != 1) transpose(lines);
    for (int at = 0; at < length; ++at) std::memcpy(offset(first, at, along, between), &lines[at], sizeof(Lanes));
  }

  /// Where a vector lies: across the lines if they are columns, and along one of them if they are rows.
  template <class Float>
  static Float* offset(Float* first, int at, int along, int between) {
    return between == 1 ? first + at * along : first + at % lanes * between + at / lanes * lanes;
  }

  /// Transposes each square of `lanes` vectors, by three rounds of interleaving.
  template <int length>
  static void transpose(Lanes (&vectors)[length]) {
    for (Lanes* square = vectors; square != vectors + length; square += lanes) {
      tracking::unrolled<3>([&](auto) {
        Lanes mixed[lanes];
        tracking::unrolled<lanes / 2>([&](int row) {
          mixed[2 * row] = __builtin_shufflevector(square[row], square[row + lanes / 2], 0, 8, 1, 9, 2, 10, 3, 11);
          mixed[2 * row + 1] =
              __builtin_shufflevector(square[row], square[row + lanes / 2], 4, 12, 5, 13, 6, 14, 7, 15);
        });
        tracking::unrolled<lanes>([&](int row) { square[row] = mixed[row]; });
      });
    }
  }
};

}  // namespace saccade::cpu
