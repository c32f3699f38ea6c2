#include "variance_oracle.hpp"

namespace saccade::test {
namespace {

Table<std::uint32_t> naive_ssd(const Picture& image, const Picture& pattern) {
  Table<std::uint32_t> costs(image.width - pattern.width + 1, image.height - pattern.height + 1);
  for (int y = 0; y < costs.height; ++y) {
    for (int x = 0; x < costs.width; ++x) {
      std::uint32_t cost = 0;
      for (int row = 0; row < pattern.height; ++row) {
        for (int column = 0; column < pattern.width; ++column) {
          const int difference = image.at(x + column, y + row) - pattern.at(column, row);
          cost += difference * difference;
        }
      }
      costs.at(x, y) = cost;
    }
  }
  return costs;
}

std::optional<Match> naive_textured_match(const Picture& image, const Picture& pattern, int min_variance) {
  const auto costs = naive_ssd(image, pattern);
  std::optional<Match> best;
  for (int y = 0; y < costs.height; ++y) {
    for (int x = 0; x < costs.width; ++x) {
      if (best && costs.at(x, y) >= best->cost) continue;
      if (naive_has_variance(image, {x, y, pattern.width, pattern.height}, min_variance)) best = {x, y, costs.at(x, y)};
    }
  }
  return best;
}

std::optional<Match> without_offsets(const std::optional<Match>& match) {
  return match ? std::optional(Match{match->x, match->y, match->cost}) : std::nullopt;
}

class Ssd : public PrimitivesTest {
 protected:
  Table<std::uint32_t> map_of(const Picture& image, const Picture& pattern, Layout layout = Layout::odd) {
    const auto costs = room<std::uint32_t>(image.width - pattern.width + 1, image.height - pattern.height + 1, layout);
    const auto placed_image = place(image, layout);
    const auto placed_pattern = place(pattern, layout);
    primitives.ssd_map(placed_image.image(), placed_pattern.image(), costs.grid(), stream());
    return costs.read();
  }

  Match best_of(const Picture& image, const Picture& pattern) {
    return primitives.best_match(place(image).image(), place(pattern).image(), stream());
  }

  std::optional<Match> textured_of(const Picture& image, const Picture& pattern, int min_variance) {
    return primitives.best_textured_match(place(image).image(), place(pattern).image(), min_variance, stream());
  }
};

TEST_P(Ssd, MapEqualsTheOracle) {
  constexpr std::array<std::array<int, 4>, 12> sizes{{{1, 1, 1, 1},
                                                      {67, 3, 1, 1},
                                                      {5, 131, 5, 9},
                                                      {144, 80, 16, 16},
                                                      {163, 97, 17, 7},
                                                      {99, 73, 18, 8},
                                                      {131, 99, 32, 32},
                                                      {121, 20, 50, 3},
                                                      {130, 129, 64, 64},
                                                      {133, 70, 65, 63},
                                                      {140, 145, 131, 129},
                                                      {259, 257, 256, 256}}};
  for (const auto [width, height, pattern_width, pattern_height] : sizes) {
    const Picture image = noise(width, height, 1);
    const Picture pattern = noise(pattern_width, pattern_height, 2);
    const auto expected = naive_ssd(image, pattern);
    for (const Layout layout : layouts) {
      EXPECT_TRUE(same(map_of(image, pattern, layout), expected)) << pattern_width << "x" << pattern_height;
    }
  }
}

TEST_P(Ssd, TheExtremeCostsAreExact) {
  constexpr int side = max_pattern_side;
  for (const auto [image, pattern] : {std::array<std::uint8_t, 2>{255, 0}, {0, 255}, {255, 255}}) {
    const std::uint32_t cost = image == pattern ? 0 : 255U * 255 * side * side;
    EXPECT_TRUE(same(map_of({side + 2, side + 1, image}, {side, side, pattern}), {3, 2, cost}));
  }
  EXPECT_EQ(best_of({side, side, 255}, {side, side, 0}), (Match{0, 0, 255U * 255 * side * side}));
}

TEST_P(Ssd, FindsAPatternInEveryCorner) {
  const Picture image = noise(211, 157, 3);
  for (const int side : {9, 70}) {
    for (const int x : {0, image.width - side}) {
      for (const int y : {0, image.height - side}) {
        EXPECT_EQ(best_of(image, cut(image, {x, y, side, side})), (Match{x, y, 0, 0, 0}));
      }
    }
  }
}

TEST_P(Ssd, ReachesTheEndOfTheLongestSides) {
  constexpr int last = max_image_side - 5;
  const Picture wide = noise(max_image_side, 5, 4);
  EXPECT_EQ(best_of(wide, cut(wide, {last, 0, 5, 5})), (Match{last, 0}));
  const Picture tall = noise(5, max_image_side, 5);
  EXPECT_EQ(best_of(tall, cut(tall, {0, last, 5, 5})), (Match{0, last}));
}

TEST_P(Ssd, ATieGoesToTheFirstInRowOrder) {
  Picture image = noise(200, 150, 6);
  const Picture pattern = noise(8, 8, 7);
  for (const auto [x, y] : {std::array{3, 100}, {180, 20}, {90, 20}, {10, 21}}) paste(pattern, x, y, image);
  EXPECT_EQ(without_offsets(best_of(image, pattern)), (Match{90, 20}));
  EXPECT_EQ(best_of({200, 150, 9}, {8, 8, 7}), (Match{0, 0, 4 * 64}));
}

TEST_P(Ssd, TheOffsetIsTheMinimumOfAParabola) {
  // Along a ramp the cost is a parabola, so a pattern sampled a quarter of a pixel off is located exactly.
  for (const bool upright : {false, true}) {
    Picture image(upright ? 1 : 60, upright ? 60 : 1);
    Picture pattern(upright ? 1 : 4, upright ? 4 : 1);
    for (int i = 0; i < 60; ++i) image.values[i] = 4 * i;
    for (int i = 0; i < 4; ++i) pattern.values[i] = 4 * (20 + i) + (upright ? -1 : 1);
    EXPECT_EQ(best_of(image, pattern), (upright ? Match{0, 20, 4, 0, -0.25F} : Match{20, 0, 4, 0.25F, 0}));
  }
}

TEST_P(Ssd, OnlyTexturedWindowsCompete) {
  Picture image = noise(300, 150, 8, 3);
  paste(noise(30, 25, 9), 200, 90, image);
  paste(noise(20, 20, 10, 60), 60, 55, image);
  const Picture pattern = cut(image, {17, 11, 12, 10});
  for (const int min_variance : {0, 1, 2, 250, 4000, 16000, std::numeric_limits<int>::max()}) {
    EXPECT_EQ(without_offsets(textured_of(image, pattern, min_variance)),
              naive_textured_match(image, pattern, min_variance))
        << min_variance;
  }
}

TEST_P(Ssd, ALargePatternIsFoundBehindTheFilter) {
  Picture image(330, 150, 40);
  const Picture pattern = noise(70, 66, 11);
  paste(pattern, 255, 80, image);
  EXPECT_EQ(textured_of(image, pattern, 1000), best_of(image, pattern));
  EXPECT_EQ(without_offsets(best_of(image, pattern)), (Match{255, 80}));
}

TEST_P(Ssd, ARejectedNeighbourLeavesNoOffset) {
  Picture image(9, 1, 0);
  std::fill_n(&image.at(4, 0), 5, 100);
  Picture pattern(2, 1, 10);
  pattern.at(1, 0) = 100;
  EXPECT_GT(best_of(image, pattern).offset_x, 0);
  EXPECT_EQ(textured_of(image, pattern, 1), (Match{3, 0, 100}));
}

SACCADE_TEST_ON_BOTH_BACKENDS(Ssd);

}  // namespace
}  // namespace saccade::test
