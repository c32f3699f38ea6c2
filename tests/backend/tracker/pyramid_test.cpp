#include <algorithm>
#include <random>

#include "engine_fixture.hpp"
#include "support/storage.hpp"

namespace saccade::test {
namespace {

/// Random planes with an odd pitch, or with no spare byte so that a sanitizer sees any stray read.
struct RandomPicture {
  RandomPicture(Image layout, bool padded) : image(layout), on_host(layout) {
    const bool yuv = layout.format == PixelFormat::nv12 || layout.format == PixelFormat::i420;
    const int planes = yuv ? (layout.format == PixelFormat::nv12 ? 2 : 3) : 1;
    std::mt19937 random(layout.width);
    for (int plane = 0; plane < planes; ++plane) {
      const int luma_row = layout.width * (yuv || layout.format == PixelFormat::grey ? 1 : 3);
      const int row = plane == 0 ? luma_row : (layout.width + 1) / 2 * (planes == 2 ? 2 : 1);
      const int pitch = padded ? (row + 4) | 1 : row;
      auto& samples = bytes.emplace_back(pitch * (plane == 0 ? layout.height : (layout.height + 1) / 2));
      for (std::uint8_t& sample : samples) sample = static_cast<std::uint8_t>(random());
      on_host.planes[plane] = {samples.data(), pitch};
      image.planes[plane] = {storage.emplace_back(samples, layout.memory).data(), pitch};
    }
  }

  /// Red, green and blue by the standards' formulae, of the rounded mean of a square that is 1 or 2 pixels wide.
  [[nodiscard]] std::array<double, 3> colour(int x, int y, int side) const {
    const auto sample = [&](int plane, int at) -> double {
      const auto [data, pitch] = on_host.planes[plane];
      const std::uint8_t* first = data + (plane == 0 ? y : y / 2) * pitch + at;
      if (plane > 0) return *first;
      int sum = 0;
      const int step = image.format == PixelFormat::bgr || image.format == PixelFormat::rgb ? 3 : 1;
      for (int part = 0; part < side * side; ++part) sum += first[part / side * pitch + part % side * step];
      return std::round(1.0 * sum / (side * side));
    };
    if (image.format == PixelFormat::grey) return {sample(0, x), sample(0, x), sample(0, x)};
    if (image.format == PixelFormat::bgr) return {sample(0, 3 * x + 2), sample(0, 3 * x + 1), sample(0, 3 * x)};
    if (image.format == PixelFormat::rgb) return {sample(0, 3 * x), sample(0, 3 * x + 1), sample(0, 3 * x + 2)};
    const bool paired = image.format == PixelFormat::nv12;
    const bool full = image.range == ColourRange::full;
    const double luma = full ? sample(0, x) : (sample(0, x) - 16) * 255 / 219;
    const double chroma_gain = full ? 1 : 255.0 / 224;
    const double u = ((paired ? sample(1, x / 2 * 2) : sample(1, x / 2)) - 128) * chroma_gain;
    const double v = ((paired ? sample(1, x / 2 * 2 + 1) : sample(2, x / 2)) - 128) * chroma_gain;
    const double red_share = std::array{0.299, 0.2126, 0.2627}[static_cast<int>(image.matrix)];
    const double blue_share = std::array{0.114, 0.0722, 0.0593}[static_cast<int>(image.matrix)];
    const double red = luma + 2 * (1 - red_share) * v;
    const double blue = luma + 2 * (1 - blue_share) * u;
    const double green = (luma - red_share * red - blue_share * blue) / (1 - red_share - blue_share);
    return {std::clamp(red, 0.0, 255.0), std::clamp(green, 0.0, 255.0), std::clamp(blue, 0.0, 255.0)};
  }

  Image image;
  Image on_host;
  std::vector<std::vector<std::uint8_t>> bytes;
  std::vector<Storage> storage;
};

void expect_pyramid_of(const RandomPicture& picture, const tracking::Pyramid& pyramid) {
  const auto byte = [&](int level, int x, int y, int channel) {
    const Pixel pixel = pyramid.pixels[pyramid.pixels_before(level) + y * (pyramid.width >> level) + x];
    return static_cast<int>(pixel >> 8 * channel & 255);
  };
  for (int level = 0; level < pyramid.levels; ++level) {
    for (int y = 0; y < pyramid.height >> level; ++y) {
      for (int x = 0; x < pyramid.width >> level; ++x) {
        for (int channel = 0; channel < 3; ++channel) {
          double expected = level < 2 ? picture.colour(x << level, y << level, 1 << level)[channel] : 0;
          for (int corner = 0; corner < 4 && level > 1; ++corner) {
            expected += byte(level - 1, 2 * x + corner % 2, 2 * y + corner / 2, channel) / 4.0;
          }
          ASSERT_NEAR(byte(level, x, y, channel), expected, 0.52) << "at " << x << "," << y << " of level " << level;
        }
      }
    }
  }
}

using Pyramids = EngineTest;
SACCADE_TEST_ON_BOTH_BACKENDS(Pyramids);

TEST_P(Pyramids, MatchTheOracleInEveryFormatSizeAndPitch) {
  int turn = 0;
  for (const PixelFormat format :
       {PixelFormat::grey, PixelFormat::bgr, PixelFormat::nv12, PixelFormat::i420, PixelFormat::rgb}) {
    for (const auto& [width, height] : {std::pair{1, 1}, {3, 70}, {64, 64}, {131, 67}, {258, 5}}) {
      for (const bool padded : {false, true}) {
        SCOPED_TRACE(testing::Message() << "format " << static_cast<int>(format) << ", " << width << "x" << height);
        ++turn;
        const Memory memory = GetParam() == Backend::cuda && turn % 3 != 0 ? Memory::device : Memory::host;
        const auto matrix = static_cast<ColourMatrix>(turn % 3);
        const RandomPicture picture({width, height, format, {}, memory, matrix, static_cast<ColourRange>(turn / 3 % 2)},
                                    padded);
        if (turn == 1) start(picture.image, {0, 0, 1, 1});
        update(picture.image);
        expect_pyramid_of(picture, pyramid());
        for (std::size_t plane = 0; plane < picture.bytes.size(); ++plane) {
          EXPECT_EQ(picture.storage[plane].read(), picture.bytes[plane]) << "the input was written";
        }
      }
    }
  }
}

TEST_P(Pyramids, HoldWhatEachStageReadsWithoutBeingBuiltWhole) {
  scenery = Scenery(0, 700, 500);
  const auto tracks = [&](bool whole) {
    std::vector<Track> found;
    for (int frame = 0; frame < 16; ++frame) {
      // Stale pixels differ from frame to frame, and the target turns, is hidden and is searched for.
      scenery.brightness = frame % 2 == 0 ? 1 : 0.9F;
      scenery.noise = 0;
      const Sprite sprite{{300 + 9 * static_cast<float>(frame), 200, 40, 56}, 1, 0.08F * static_cast<float>(frame)};
      engine->load(frame / 3 == 3 ? scenery.draw({}) : scenery.draw({sprite}), {});
      if (whole) engine->frame();
      if (frame == 0) {
        engine->start(0, std::array{tracking::first_state(sprite.box, 0)});
      } else {
        engine->submit();
        found.push_back(engine->collect().front());
      }
    }
    return found;
  };
  const std::vector<Track> lazily = tracks(false);
  EXPECT_EQ(lazily, tracks(true));
}

}  // namespace
}  // namespace saccade::test
