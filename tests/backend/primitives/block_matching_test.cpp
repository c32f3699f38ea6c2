#include <tuple>

#include "fixture.hpp"

namespace saccade::test {
namespace {

struct Search {
  int channels;
  int patch_radius;
  int search_radius;
};

Motion naive_motion(const Picture& from, const Picture& to, const Search& search, int x, int y) {
  const auto [channels, patch, reach] = search;
  const auto order = [](const Motion& m) { return std::tuple(m.cost, m.dx * m.dx + m.dy * m.dy, m.dy, m.dx); };
  Motion best{0, 0, std::numeric_limits<std::uint32_t>::max()};
  for (int dy = -reach; dy <= reach; ++dy) {
    for (int dx = -reach; dx <= reach; ++dx) {
      Motion motion{static_cast<std::int16_t>(dx), static_cast<std::int16_t>(dy), 0};
      for (int row = y - patch; row <= y + patch; ++row) {
        for (int column = x - patch; column <= x + patch; ++column) {
          for (int channel = 0; channel < channels; ++channel) {
            const int difference =
                nearest(from, channels, column, row, channel) - nearest(to, channels, column + dx, row + dy, channel);
            motion.cost += difference * difference;
          }
        }
      }
      if (order(motion) < order(best)) best = motion;
    }
  }
  return best;
}

class Blocks : public PrimitivesTest {
 protected:
  Table<Motion> match(const Picture& from, const Picture& to, const Search& search, Layout layout = Layout::odd) {
    const auto motion = room<Motion>(from.width / search.channels, from.height, layout);
    const auto first = place(from, layout);
    const auto second = place(to, layout);
    primitives.match_blocks(first.image(search.channels), second.image(search.channels), search.patch_radius,
                            search.search_radius, motion.grid(), stream());
    return motion.read();
  }

  void compare_with_oracle(int width, int height, const Search& search, int brightest = 255) {
    const Picture from = noise(width * search.channels, height, 1, brightest);
    const Picture to = noise(width * search.channels, height, 2, brightest);
    Table<Motion> expected(width, height);
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) expected.at(x, y) = naive_motion(from, to, search, x, y);
    }
    EXPECT_TRUE(same(match(from, to, search, search.channels == 1 ? Layout::odd : Layout::tight), expected))
        << width << "x" << height << ", patch " << search.patch_radius << ", search " << search.search_radius;
  }
};

TEST_P(Blocks, EqualsTheOracleAcrossTiles) {
  compare_with_oracle(83, 53, {3, 2, 3});
  compare_with_oracle(161, 49, {1, 1, 4});
}

TEST_P(Blocks, EqualsTheOracleForEveryPatch) {
  for (int radius = 0; radius <= max_patch_radius; ++radius)
    compare_with_oracle(35, 14, {1 + radius % 2 * 2, radius, 1});
}

TEST_P(Blocks, EqualsTheOracleWhereTheSearchExceedsTheImage) {
  compare_with_oracle(1, 1, {3, 2, 10});
  compare_with_oracle(3, 2, {1, max_patch_radius, max_search_radius});
  compare_with_oracle(31, 11, {1, 0, max_search_radius});
  compare_with_oracle(5, 23, {3, 0, 20});
  compare_with_oracle(9, 5, {3, 1, 0});
}

TEST_P(Blocks, TiesGoToTheShortestDisplacement) {
  compare_with_oracle(41, 23, {1, 0, 5}, 20);
  compare_with_oracle(41, 23, {1, 1, 3}, 1);
}

TEST_P(Blocks, WhiteAgainstBlackHasTheLargestCost) {
  constexpr int side = 2 * max_patch_radius + 1;
  EXPECT_TRUE(same(match({3 * 21, 9, 255}, {3 * 21, 9, 0}, {3, max_patch_radius, 2}),
                   {21, 9, Motion{0, 0, side * side * 3 * 255 * 255}}));
}

TEST_P(Blocks, ReportsWhereAPixelWent) {
  const Picture scene = noise(100, 100, 3);
  const auto motion = match(cut(scene, {20, 20, 60, 60}), cut(scene, {13, 24, 60, 60}), {1, 2, 10});
  EXPECT_EQ(motion.at(30, 30), (Motion{7, -4, 0}));
}

SACCADE_TEST_ON_BOTH_BACKENDS(Blocks);

}  // namespace
}  // namespace saccade::test
