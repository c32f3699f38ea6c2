#include <random>

#include "variance_oracle.hpp"

namespace saccade::test {
namespace {

template <class T>
Table<T> naive_integral(const Picture& image, bool squared) {
  Table<T> table(image.width + 1, image.height + 1);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const T pixel = image.at(x, y);
      table.at(x + 1, y + 1) =
          (squared ? pixel * pixel : pixel) + table.at(x, y + 1) + table.at(x + 1, y) - table.at(x, y);
    }
  }
  return table;
}

class Integral : public PrimitivesTest {
 protected:
  struct Result {
    Placed<std::uint32_t> sums;
    Placed<std::uint64_t> squares;
  };

  Result integrate(const Picture& image, Layout layout = Layout::odd) {
    Result result{room<std::uint32_t>(image.width + 1, image.height + 1, layout),
                  room<std::uint64_t>(image.width + 1, image.height + 1, layout)};
    const auto placed = place(image, layout);
    primitives.integrate(placed.image(), result.sums.grid(), result.squares.grid(), stream());
    EXPECT_TRUE(same(result.sums.read(), naive_integral<std::uint32_t>(image, false))) << image.width;
    EXPECT_TRUE(same(result.squares.read(), naive_integral<std::uint64_t>(image, true))) << image.width;
    return result;
  }

  template <class Square>
  std::vector<std::uint8_t> filter(const Placed<std::uint32_t>& sums, const Placed<Square>& squares,
                                   const std::vector<Rectangle>& windows, int min_variance) {
    Table<Rectangle> list(static_cast<int>(windows.size()), 1);
    list.values = windows;
    const auto placed = place(list);
    const auto keep = room<std::uint8_t>(list.width, 1);
    primitives.filter_variance(sums.grid(), squares.grid(), placed.first_row(), min_variance, keep.first_row(),
                               stream());
    return keep.read().values;
  }
};

TEST_P(Integral, EqualsTheOracle) {
  for (const auto [width, height] :
       {std::array{1, 1}, {1, 300}, {37, 7}, {64, 8}, {2047, 9}, {2048, 18}, {2101, 31}, {45, 1201}}) {
    for (const Layout layout : layouts) integrate(noise(width, height, 1), layout);
  }
}

TEST_P(Integral, TheLongestWhiteSidesAreExact) {
  integrate({max_image_side, 19, 255});
  integrate({19, max_image_side, 255});
}

TEST_P(Integral, White4kHasNoVariance) {
  const auto [sums, squares] = integrate({4096, 2160, 255}, Layout::tight);
  const std::vector<Rectangle> windows{{0, 0, 4096, 2160}, {4000, 2100, 96, 60}};
  EXPECT_EQ(filter(sums, squares, windows, 0), (std::vector<std::uint8_t>{1, 1}));
  EXPECT_EQ(filter(sums, squares, windows, 1), (std::vector<std::uint8_t>{0, 0}));
}

TEST_P(Integral, FilterEqualsTheOracle) {
  Picture image = noise(101, 77, 2, 20);
  paste(noise(40, 30, 3), 50, 40, image);
  std::mt19937 random(4);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  std::vector<Rectangle> windows(1031);
  for (Rectangle& window : windows) window = {below(82), below(58), 1 + below(20), 1 + below(20)};

  const auto [sums, squares] = integrate(image);
  const auto doubles = place(naive_integral<double>(image, true));
  // Sums that have wrapped round, as they do far into a large bright image.
  auto shifted = sums.read();
  for (std::uint32_t& sum : shifted.values) sum -= 20000;
  const auto wrapped = place(shifted);
  for (const int least : {0, 1, 36, 37, 3000}) {
    std::vector<std::uint8_t> expected(windows.size());
    std::ranges::transform(windows, expected.begin(),
                           [&](auto window) { return naive_has_variance(image, window, least); });
    EXPECT_EQ(filter(sums, squares, windows, least), expected) << least;
    EXPECT_EQ(filter(wrapped, doubles, windows, least), expected) << least;
  }
}

TEST_P(Integral, AVarianceEqualToTheLeastIsKept) {
  Picture image(2, 1, 10);
  image.at(1, 0) = 16;
  const auto [sums, squares] = integrate(image);
  EXPECT_EQ(filter(sums, squares, {{0, 0, 2, 1}}, 9).front(), 1);
  EXPECT_EQ(filter(sums, squares, {{0, 0, 2, 1}}, 10).front(), 0);
}

TEST_P(Integral, WindowsThatAreEmptyOrOutsideAreRejected) {
  constexpr int huge = std::numeric_limits<int>::max();
  const auto [sums, squares] = integrate(noise(20, 10, 5), Layout::tight);
  const std::vector<Rectangle> windows{{-1, 0, 5, 5},      {0, -1, 5, 5},   {16, 0, 5, 5},
                                       {0, 6, 5, 5},       {3, 3, 0, 2},    {3, 3, 2, -1},
                                       {huge, 0, huge, 1}, {0, 1, 1, huge}, {-huge, 0, 1, 1}};
  EXPECT_EQ(filter(sums, squares, windows, 0), std::vector<std::uint8_t>(windows.size(), 0));
  EXPECT_NO_THROW(primitives.filter_variance(sums.grid(), squares.grid(), {}, 0, {}, stream()));
}

SACCADE_TEST_ON_BOTH_BACKENDS(Integral);

}  // namespace
}  // namespace saccade::test
