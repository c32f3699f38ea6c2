#include "core/primitives/rules.hpp"
#include "fixture.hpp"

namespace saccade::test {
namespace {

Picture naive_box(const Picture& image, int channels, int radius) {
  Table<std::int64_t> rows(image.width, image.height);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      for (int dx = -radius; dx <= radius; ++dx)
        rows.at(x, y) += nearest(image, channels, x / channels + dx, y, x % channels);
    }
  }
  const std::int64_t area = (2 * radius + 1) * (2 * radius + 1);
  Picture blurred(image.width, image.height);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      std::int64_t sum = 0;
      for (int dy = -radius; dy <= radius; ++dy) sum += rows.at(x, std::clamp(y + dy, 0, image.height - 1));
      blurred.at(x, y) = (2 * sum + area) / (2 * area);
    }
  }
  return blurred;
}

class BoxFilter : public PrimitivesTest {
 protected:
  void compare_with_oracle(const Picture& image, int channels, int radius) {
    const Picture expected = naive_box(image, channels, radius);
    for (const Layout layout : layouts) {
      const auto placed = place(image, layout);
      const auto blurred = room<std::uint8_t>(image.width, image.height, layout);
      primitives.box_filter(placed.image(channels), radius, blurred.grid(), stream());
      EXPECT_TRUE(same(blurred.read(), expected)) << image.width << "x" << image.height << ", radius " << radius;
    }
  }
};

TEST_P(BoxFilter, EqualsTheOracle) {
  for (const int channels : {1, 3}) {
    for (const auto [width, height] : {std::array{1, 1}, {2, 67}, {128, 32}, {149, 131}}) {
      for (const int radius : {0, 1, 7, 16, 17, 40})
        compare_with_oracle(noise(width * channels, height, 1), channels, radius);
    }
  }
}

TEST_P(BoxFilter, TheLargestBoxEqualsTheOracle) { compare_with_oracle(noise(3 * 37, 11, 2), 3, max_box_radius); }

TEST_P(BoxFilter, WhiteStaysWhite) {
  for (const int radius : {1, 16, max_box_radius}) compare_with_oracle({33, 9, 255}, 1, radius);
}

TEST_P(BoxFilter, APartOfALumaPlaneIsFilteredAsAnImageOfItsOwn) {
  const Picture frame = noise(200, 90, 3);
  const Rectangle part{13, 7, 150, 61};
  const auto source = place(frame, Layout::aligned);
  const auto target = place(frame, Layout::aligned);
  Image view = source.image();
  view.format = PixelFormat::nv12;
  view.width = part.width;
  view.height = part.height;
  view.planes[0].data = crop(source.grid(), part).data;
  primitives.box_filter(view, 5, crop(target.grid(), part), stream());
  Picture expected = frame;
  paste(naive_box(cut(frame, part), 1, 5), part.x, part.y, expected);
  EXPECT_TRUE(same(target.read(), expected));
}

SACCADE_TEST_ON_BOTH_BACKENDS(BoxFilter);

TEST(BoxMean, RoundsRightOnBothSidesOfEveryHalf) {
  for (int radius = 0; radius <= max_box_radius; ++radius) {
    const BoxMean mean(radius);
    const std::uint32_t area = (2 * radius + 1) * (2 * radius + 1);
    for (std::uint32_t value = 0; value < 255; ++value) {
      ASSERT_EQ(mean(value * area + area / 2), value) << radius;
      ASSERT_EQ(mean(value * area + area / 2 + 1), value + 1) << radius;
    }
  }
}

}  // namespace
}  // namespace saccade::test
