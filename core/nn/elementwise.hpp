#pragma once

#include "core/nn/tensor.hpp"

// Operations that move or combine packs. Each is written once: a backend calls run<Number>(item) for each of its
// items(), in any order or at once. The `sides` are those of the pictures in `in`.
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

/// From the backend's numbers to floats, such as a network's results on the host.
struct Export {
  Tensor in;
  Tensor out;

  [[nodiscard]] SACCADE_HD int items() const { return out.rows * out.packs(); }
  template <class Number>
  SACCADE_HD void run(int item) const {
    out.store<float>(item / out.packs(), item % out.packs(), in.load<Number>(item / out.packs(), item % out.packs()));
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

/// The width and height of a picture.
struct Sides {
  int width;
  int height;

  SACCADE_HD Sides(int across, int down) : width(across), height(down) {}
  SACCADE_HD Sides(int side = 0) : Sides(side, side) {}  // NOLINT(*-explicit-constructor)

  [[nodiscard]] SACCADE_HD int area() const { return width * height; }
  [[nodiscard]] SACCADE_HD Sides times(int factor) const { return {width * factor, height * factor}; }
  /// Rounded up.
  [[nodiscard]] SACCADE_HD Sides over(int step) const {
    return {(width + step - 1) / step, (height + step - 1) / step};
  }
};

/// A place in a batch of pictures.
struct Place {
  int picture;
  int x;
  int y;

  [[nodiscard]] SACCADE_HD static Place of(int row, Sides sides) {
    return {row / sides.area(), row % sides.width, row / sides.width % sides.height};
  }
  [[nodiscard]] SACCADE_HD int row(Sides sides) const { return (picture * sides.height + y) * sides.width + x; }
  [[nodiscard]] SACCADE_HD bool inside(Sides sides) const {
    return lesser(x, y) >= 0 && x < sides.width && y < sides.height;
  }
};

/// Lays each pixel's neighbourhood out as a row, so that a convolution becomes a Gemm. The neighbourhood starts
/// half the kernel, rounded down, above and to the left, and is zero beyond the picture.
struct Im2col {
  Tensor in;
  Tensor out;
  Sides sides;
  int kernel;
  int step;

  [[nodiscard]] SACCADE_HD int items() const { return out.rows * out.packs(); }
  template <class Number>
  SACCADE_HD void run(int item) const {
    const int row = item / out.packs();
    const int pack = item % out.packs();
    const int tap = pack / in.packs();
    const Place from = source(Place::of(row, sides.over(step)), tap % kernel, tap / kernel);
    out.store<Number>(row, pack, from.inside(sides) ? in.load<Number>(from.row(sides), pack % in.packs()) : Pack{});
  }

  [[nodiscard]] SACCADE_HD Place source(Place to, int across, int down) const {
    return {to.picture, to.x * step - kernel / 2 + across, to.y * step - kernel / 2 + down};
  }
};

/// Halves a picture's sides, by the greatest of each 2x2 pixels or of the 3x3 round the first of those.
template <int kernel>
struct Pool {
  Tensor in;
  Tensor out;
  Sides sides;

  [[nodiscard]] SACCADE_HD int items() const { return out.rows * out.packs(); }
  template <class Number>
  SACCADE_HD void run(int item) const {
    const int row = item / out.packs();
    const int pack = item % out.packs();
    const Place to = Place::of(row, sides.over(2));
    const auto value_at = [&](int tap) {
      const int x = clamp(2 * to.x + 2 - kernel + tap % kernel, 0, sides.width - 1);
      const int y = clamp(2 * to.y + 2 - kernel + tap / kernel, 0, sides.height - 1);
      return in.load<Number>(Place{to.picture, x, y}.row(sides), pack);
    };
    Pack most = value_at(0);
    unrolled<kernel * kernel, 1>([&](int tap) {
      const Pack next = value_at(tap);
      unrolled<pack_size>([&](int lane) { most[lane] = greater(most[lane], next[lane]); });
    });
    out.store<Number>(row, pack, most);
  }
};

/// Doubles a picture's sides and adds `detail`. If `in` has four times the channels, each of a pixel's four parts gets
/// its own, which completes a transposed convolution; otherwise all four get the same.
struct Enlarge {
  Tensor in;
  Tensor detail;
  Tensor out;
  Sides sides;

  [[nodiscard]] SACCADE_HD int items() const { return out.rows * out.packs(); }
  template <class Number>
  SACCADE_HD void run(int item) const {
    out.store<Number>(item / out.packs(), item % out.packs(), value<Number>(item / out.packs(), item % out.packs()));
  }

  template <class Number>
  [[nodiscard]] SACCADE_HD Pack value(int row, int pack) const {
    const Place to = Place::of(row, sides.times(2));
    const int part = in.columns == detail.columns ? 0 : to.y % 2 * 2 + to.x % 2;
    return in.load<Number>(Place{to.picture, to.x / 2, to.y / 2}.row(sides), part * detail.packs() + pack) +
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

/// Convolves each channel with a square kernel of its own, of an odd side. `kernels` has a row for each tap.
template <int taps>
struct Depthwise {
  static constexpr int reach = taps / 2;
  static constexpr int run_length = 4;  ///< An item is so many pixels of a row, which share their loads.
  Tensor in;
  Tensor kernels;
  Tensor bias;
  Tensor out;
  Sides sides;

  [[nodiscard]] SACCADE_HD int runs() const { return (sides.width + run_length - 1) / run_length; }
  [[nodiscard]] SACCADE_HD int items() const { return out.rows / sides.width * runs() * out.packs(); }
  template <class Number>
  SACCADE_HD void run(int item) const {
    const int pack = item % out.packs();
    const int index = item / out.packs();
    const Place first = Place::of(index / runs() * sides.width + index % runs() * run_length, sides);
    Pack sums[run_length];
    for (Pack& sum : sums) sum = bias.load<Number>(0, pack);
    for (int down = greater(reach - first.y, 0); down < lesser(taps, sides.height + reach - first.y); ++down) {
      Pack values[taps + run_length - 1];
      unrolled<taps + run_length - 1>([&](int at) {
        const int x = first.x + at - reach;
        const Pack value = in.load<Number>(
            Place{first.picture, clamp(x, 0, sides.width - 1), first.y + down - reach}.row(sides), pack);
        values[at] = x >= 0 && x < sides.width ? value : Pack{};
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
      if (first.x + at < sides.width) out.store<Number>(first.row(sides) + at, pack, sums[at]);
    });
  }
};

}  // namespace saccade::nn
