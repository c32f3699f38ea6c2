#include <algorithm>

#include "support/device_fixture.hpp"

// The operations that are written once, against the plain formula on each backend.
namespace saccade::test {
namespace {

using namespace nn;

class Elementwise : public DeviceTest {
 protected:
  static constexpr int width = 10;
  static constexpr int height = 7;
  static constexpr int channels = 24;
  static constexpr int rows = 2 * width * height;

  /// `beyond` is for what is not in the picture.
  [[nodiscard]] double pixel(int picture, int x, int y, int channel, double beyond = 0) const {
    return x < 0 || y < 0 || x >= width || y >= height ? beyond : pictures((picture * height + y) * width + x, channel);
  }

  template <int kernel>
  void check_pool(int first) {
    const Tensor out = poisoned(2 * 5 * 4, channels);
    run(Pool<kernel>{put(pictures, 8), out, sides});
    expect_values(out, [&](int row, int column) {
      double most = -100;
      for (int tap = 0; tap < kernel * kernel; ++tap) {
        most = std::max(most, pixel(row / 20, row % 5 * 2 + first + tap % kernel,
                                    row / 5 % 4 * 2 + first + tap / kernel, column, most));
      }
      return most;
    });
  }

  template <int taps>
  void check_depthwise(int reach) {
    const Matrix kernels = random_matrix(taps * taps, channels, 0.2F);
    const Matrix bias = random_matrix(1, channels);
    const Tensor out = poisoned(rows, channels);
    run(Depthwise<taps>{put(pictures, 8), put(kernels), put(bias), out, sides});
    expect_values(out, [&](int row, int column) {
      double sum = bias(0, column);
      for (int tap = 0; tap < taps * taps; ++tap) {
        sum += kernels(tap, column) * pixel(row / (width * height), row % width + tap % taps - reach,
                                            row / width % height + tap / taps - reach, column);
      }
      return sum;
    });
  }

  Sides sides{width, height};
  Matrix pictures = random_matrix(rows, channels);
};
SACCADE_TEST_ON_BOTH_BACKENDS(Elementwise);

TEST_P(Elementwise, Import) {
  auto* floats = on_host<float>(pictures.values.size());
  std::ranges::copy(pictures.values, floats);
  const Tensor out = poisoned(rows, channels);
  run(Import{{floats, rows, channels, channels}, out});
  expect_values(out, pictures);
}

TEST_P(Elementwise, Add) {
  const Matrix table = random_matrix(width * height, channels);
  const Tensor out = poisoned(rows, channels);
  run(Add{put(pictures, 8), put(table), out});
  expect_values(out, [&](int row, int column) { return pictures(row, column) + table(row % table.rows, column); });
  run(Add{{}, put(table), out});
  expect_values(out, [&](int row, int column) { return table(row % table.rows, column); });
}

TEST_P(Elementwise, Export) {
  const Tensor out{on_host<float>(pictures.values.size()), rows, channels, channels};
  run(Export{put(pictures, 8), out});
  EXPECT_TRUE(std::equal(pictures.values.begin(), pictures.values.end(), out.at<float>(0)));
}

TEST_P(Elementwise, Im2col) {
  struct Case {
    int kernel, step, margin, across, down;
  };
  for (const Case one : {Case{2, 1, 1, 10, 7}, {3, 2, 1, 5, 4}, {1, 2, 0, 5, 4}, {4, 1, 2, 10, 7}}) {
    const Tensor out = poisoned(2 * one.across * one.down, one.kernel * one.kernel * channels);
    run(Im2col{put(pictures, 8), out, sides, one.kernel, one.step});
    expect_values(out, [&](int row, int column) {
      const int tap = column / channels;
      return pixel(row / (one.across * one.down), row % one.across * one.step + tap % one.kernel - one.margin,
                   row / one.across % one.down * one.step + tap / one.kernel - one.margin, column % channels);
    });
  }
}

TEST_P(Elementwise, Pool) {
  check_pool<2>(0);
  check_pool<3>(-1);
}

TEST_P(Elementwise, Enlarge) {
  const Matrix detail = random_matrix(4 * rows, channels);
  for (const int parts : {1, 4}) {
    const Matrix small = random_matrix(rows, parts * channels);
    const Tensor out = poisoned(4 * rows, channels);
    run(Enlarge{put(small), put(detail), out, sides});
    expect_values(out, [&](int row, int column) {
      const int x = row % (2 * width);
      const int y = row / (2 * width);
      return detail(row, column) + small(y / 2 * width + x / 2, (y % 2 * 2 + x % 2) % parts * channels + column);
    });
  }
}

TEST_P(Elementwise, Rope) {
  const Matrix turns = random_matrix(40, 8);
  const Tensor values = put(pictures, 8);
  run(Rope{values, put(turns), 70, 60});
  expect_values(values, [&](int row, int column) {
    if (row % 70 >= 60) return pictures(row, column);
    const float sine = turns(row % 70 % 40, (column | 1) % 8) * (column % 2 == 0 ? -1.0F : 1.0F);
    return pictures(row, column) * turns(row % 70 % 40, (column & ~1) % 8) + pictures(row, column ^ 1) * sine;
  });
}

TEST_P(Elementwise, Depthwise) {
  check_depthwise<3>(1);
  check_depthwise<7>(3);
}

}  // namespace
}  // namespace saccade::test
