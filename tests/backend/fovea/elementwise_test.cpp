#include <algorithm>

#include "support/device_fixture.hpp"

// The operations that are written once, against the plain formula on each backend.
namespace saccade::test {
namespace {

using namespace nn;

class Elementwise : public DeviceTest {
 protected:
  static constexpr int side = 10;
  static constexpr int channels = 24;
  static constexpr int rows = 2 * side * side;

  /// Zero beyond the picture.
  [[nodiscard]] double pixel(int picture, int x, int y, int channel) const {
    return x < 0 || y < 0 || x >= side || y >= side ? 0 : pictures((picture * side + y) * side + x, channel);
  }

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
  const Matrix table = random_matrix(side * side, channels);
  const Tensor out = poisoned(rows, channels);
  run(Add{put(pictures, 8), put(table), out});
  expect_values(out, [&](int row, int column) { return pictures(row, column) + table(row % table.rows, column); });
  run(Add{{}, put(table), out});
  expect_values(out, [&](int row, int column) { return table(row % table.rows, column); });
}

TEST_P(Elementwise, Im2col) {
  for (const int step : {1, 2}) {
    const int kernel = step + 1;
    const int across = side / step;
    const Tensor out = poisoned(2 * across * across, kernel * kernel * channels);
    run(Im2col{put(pictures, 8), out, side, kernel, step});
    expect_values(out, [&](int row, int column) {
      return pixel(row / (across * across), row % across * step + column / channels % kernel - 1,
                   row / across % across * step + column / channels / kernel - 1, column % channels);
    });
  }
}

TEST_P(Elementwise, Pool) {
  const Tensor out = poisoned(rows / 4, channels);
  run(Pool{put(pictures, 8), out, side});
  expect_values(out, [&](int row, int column) {
    const auto at = [&](int x, int y) { return pixel(row / 25, row % 5 * 2 + x, row / 5 % 5 * 2 + y, column); };
    return std::max({at(0, 0), at(1, 0), at(0, 1), at(1, 1)});
  });
}

TEST_P(Elementwise, Enlarge) {
  for (const int parts : {1, 4}) {
    const Matrix small = random_matrix(rows / 4, parts * channels);
    const Tensor out = poisoned(rows, channels);
    run(Enlarge{put(small), put(pictures), out, side / 2});
    expect_values(out, [&](int row, int column) {
      const int x = row % side;
      const int y = row / side;
      return pictures(row, column) + small(y / 2 * 5 + x / 2, (y % 2 * 2 + x % 2) % parts * channels + column);
    });
  }
}

TEST_P(Elementwise, Rope) {
  const Matrix turns = random_matrix(40, 8);
  const Tensor values = put(pictures, 8);
  run(Rope{values, put(turns), 100, 80});
  expect_values(values, [&](int row, int column) {
    if (row % 100 >= 80) return pictures(row, column);
    const float sine = turns(row % 100 % 40, (column | 1) % 8) * (column % 2 == 0 ? -1.0F : 1.0F);
    return pictures(row, column) * turns(row % 100 % 40, (column & ~1) % 8) + pictures(row, column ^ 1) * sine;
  });
}

TEST_P(Elementwise, Depthwise) {
  const Matrix kernels = random_matrix(49, channels, 0.2F);
  const Matrix bias = random_matrix(1, channels);
  const Tensor out = poisoned(rows, channels);
  run(Depthwise{put(pictures), put(kernels), put(bias), out, side});
  expect_values(out, [&](int row, int column) {
    double sum = bias(0, column);
    for (int tap = 0; tap < 49; ++tap) {
      sum += kernels(tap, column) * pixel(row / 100, row % side + tap % 7 - 3, row / side % side + tap / 7 - 3, column);
    }
    return sum;
  });
}

}  // namespace
}  // namespace saccade::test
