#pragma once

#include "core/nn/tensor.hpp"

// Operations that move or combine packs. Each is written once: a backend calls run<Number>(item) for each of its
// items(), in any order or at once. A `side` is that of the square pictures in `in`.
namespace saccade::nn {

/// Between the host's memory and the backend's. Both are aligned to a Word.
struct Copy {
  struct alignas(16) Word {
    std::uint32_t part[4];
  };
  void* to;
  const void* from;
  int bytes;

  [[nodiscard]] SACCADE_HD int items() const { return bytes / static_cast<int>(sizeof(Word)); }
  template <class Number>
  SACCADE_HD void run(int item) const {
    static_cast<Word*>(to)[item] = static_cast<const Word*>(from)[item];
  }
};

/// From floats, such as a prompt's, to the backend's numbers.
struct Import {
  Tensor in;
  Tensor out;

  [[nodiscard]] SACCADE_HD int items() const { return out.rows * out.packs(); }
  template <class Number>
  SACCADE_HD void run(int item) const {
    out.store<Number>(item / out.packs(), item % out.packs(), in.load<float>(item / out.packs(), item % out.packs()));
  }
};

/// Adds a table whose rows repeat. With no `in`, it only repeats them.
struct Add {
  Tensor in;
  Tensor table;
  Tensor out;

  [[nodiscard]] SACCADE_HD int items() const { return out.rows * out.packs(); }
  template <class Number>
  SACCADE_HD void run(int item) const {
    const int row = item / out.packs();
    const int pack = item % out.packs();
    const Pack term = table.load<Number>(row % table.rows, pack);
    out.store<Number>(row, pack, in.data != nullptr ? in.load<Number>(row, pack) + term : term);
  }
};

/// A place in a batch of square pictures.
struct Place {
  int picture;
  int x;
  int y;

  [[nodiscard]] SACCADE_HD static Place of(int row, int side) {
    return {row / (side * side), row % side, row / side % side};
  }
  [[nodiscard]] SACCADE_HD int row(int side) const { return (picture * side + y) * side + x; }
  [[nodiscard]] SACCADE_HD bool inside(int side) const { return lesser(x, y) >= 0 && greater(x, y) < side; }
};

/// Lays each pixel's neighbourhood out as a row, so that a convolution becomes a Gemm. The neighbourhood starts
/// one pixel above and to the left, and is zero beyond the picture.
struct Im2col {
  Tensor in;
  Tensor out;
  int side;
  int kernel;
  int step;

  [[nodiscard]] SACCADE_HD int items() const { return out.rows * out.packs(); }
  template <class Number>
  SACCADE_HD void run(int item) const {
    const int row = item / out.packs();
    const int pack = item % out.packs();
    const int tap = pack / in.packs();
    const Place to = Place::of(row, side / step);
    const Place from{to.picture, to.x * step - 1 + tap % kernel, to.y * step - 1 + tap / kernel};
    out.store<Number>(row, pack, from.inside(side) ? in.load<Number>(from.row(side), pack % in.packs()) : Pack{});
  }
};

/// The greatest of each 2x2 pixels.
struct Pool {
  Tensor in;
  Tensor out;
  int side;

  [[nodiscard]] SACCADE_HD int items() const { return out.rows * out.packs(); }
  template <class Number>
  SACCADE_HD void run(int item) const {
    const int row = item / out.packs();
    const int pack = item % out.packs();
    const Place to = Place::of(row, side / 2);
    const int first = Place{to.picture, 2 * to.x, 2 * to.y}.row(side);
    Pack most = in.load<Number>(first, pack);
    unrolled<4, 1>([&](int corner) {
      const Pack next = in.load<Number>(first + corner / 2 * side + corner % 2, pack);
      unrolled<pack_size>([&](int lane) { most[lane] = greater(most[lane], next[lane]); });
    });
    out.store<Number>(row, pack, most);
  }
};

/// Doubles a picture's side and adds `detail`. If `in` has four times the channels, each of a pixel's four parts gets
/// its own, which completes a transposed convolution; otherwise all four get the same.
struct Enlarge {
  Tensor in;
  Tensor detail;
  Tensor out;
  int side;

  [[nodiscard]] SACCADE_HD int items() const { return out.rows * out.packs(); }
  template <class Number>
  SACCADE_HD void run(int item) const {
    out.store<Number>(item / out.packs(), item % out.packs(), value<Number>(item / out.packs(), item % out.packs()));
  }

  template <class Number>
  [[nodiscard]] SACCADE_HD Pack value(int row, int pack) const {
    const Place to = Place::of(row, 2 * side);
    const int part = in.columns == detail.columns ? 0 : to.y % 2 * 2 + to.x % 2;
    return in.load<Number>(Place{to.picture, to.x / 2, to.y / 2}.row(side), part * detail.packs() + pack) +
           detail.load<Number>(row, pack);
  }
};

/// Turns each pair of channels by the cosine and sine that `turns` has in the same pair.
SACCADE_HD Pack turned(const Pack& values, const Pack& turns) {
  Pack result;
  unrolled<pack_size / 2>([&](int pair) {
    const int x = 2 * pair;
    result[x] = values[x] * turns[x] - values[x + 1] * turns[x + 1];
    result[x + 1] = values[x + 1] * turns[x] + values[x] * turns[x + 1];
  });
  return result;
}

/// The rotary encoding of place, in place: of each `period` rows, the first `count`. `turns` repeats both ways.
struct Rope {
  Tensor values;
  Tensor turns;
  int period;
  int count;

  [[nodiscard]] SACCADE_HD int items() const { return values.rows / period * count * values.packs(); }
  template <class Number>
  SACCADE_HD void run(int item) const {
    const int index = item / values.packs();
    const int row = index / count * period + index % count;
    const int pack = item % values.packs();
    const Tensor turn{turns_of<Number>(index % count, pack)};
    values.store<Number>(row, pack, turned(values.load<Number>(row, pack), turn.load<Number>(0, 0)));
  }

  template <class Number>
  [[nodiscard]] SACCADE_HD Number* turns_of(int row_in_period, int pack) const {
    return turns.at<Number>(row_in_period % turns.rows, pack % turns.packs() * pack_size);
  }
};

/// Convolves each channel with a 7x7 kernel of its own. `kernels` has a row for each tap.
struct Depthwise {
  static constexpr int reach = 3;
  static constexpr int run_length = 4;  ///< An item is so many pixels of a row, which share their loads.
  Tensor in;
  Tensor kernels;
  Tensor bias;
  Tensor out;
  int side;

  [[nodiscard]] SACCADE_HD int runs() const { return (side + run_length - 1) / run_length; }
  [[nodiscard]] SACCADE_HD int items() const { return out.rows / side * runs() * out.packs(); }
  template <class Number>
  SACCADE_HD void run(int item) const {
    constexpr int taps = 2 * reach + 1;
    const int pack = item % out.packs();
    const int index = item / out.packs();
    const Place first = Place::of(index / runs() * side + index % runs() * run_length, side);
    Pack sums[run_length];
    for (Pack& sum : sums) sum = bias.load<Number>(0, pack);
    for (int down = greater(reach - first.y, 0); down < lesser(taps, side + reach - first.y); ++down) {
      Pack values[taps + run_length - 1];
      unrolled<taps + run_length - 1>([&](int at) {
        const int x = first.x + at - reach;
        const Pack value =
            in.load<Number>(Place{first.picture, clamp(x, 0, side - 1), first.y + down - reach}.row(side), pack);
        values[at] = x >= 0 && x < side ? value : Pack{};
      });
      unrolled<taps>([&](int across) {
        const Pack weights = kernels.load<Number>(down * taps + across, pack);
        unrolled<run_length * pack_size>([&](int at) {
          sums[at / pack_size][at % pack_size] +=
              values[at / pack_size + across][at % pack_size] * weights[at % pack_size];
        });
      });
    }
    unrolled<run_length>([&](int at) {
      if (first.x + at < side) out.store<Number>(first.row(side) + at, pack, sums[at]);
    });
  }
};

}  // namespace saccade::nn
