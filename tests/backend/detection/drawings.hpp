#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <saccade/detection.hpp>
#include <vector>

#include "core/image_layout.hpp"
#include "core/regions.hpp"

namespace saccade {

inline void PrintTo(const Detection& one, std::ostream* out) {  // NOLINT(readability-identifier-naming)
  *out << one.name << ' ' << one.score << " at " << one.box.x << ',' << one.box.y << ',' << one.box.width << ','
       << one.box.height;
}

}  // namespace saccade

// Pictures that the detectors take for the real thing.
namespace saccade::test {

using Bgr = std::array<std::uint8_t, 3>;

struct Drawing {
  int width;
  int height;
  std::vector<std::uint8_t> bytes;

  Drawing(int across, int down, Bgr ground) : width(across), height(down), bytes(std::size_t{3} * across * down) {
    paint(ground, [](int, int) { return true; });
  }

  template <class Holds>
  void paint(Bgr colour, const Holds& holds) {
    for (int at = 0; at < width * height; ++at) {
      if (holds(at % width, at / width)) std::ranges::copy(colour, bytes.begin() + 3 * at);
    }
  }

  [[nodiscard]] Image image() const {
    return packed_like({width, height, PixelFormat::bgr}, bytes.data(), Memory::host);
  }
};

struct DrawnFace {
  double x, y, height;

  [[nodiscard]] Box box() const {
    const auto side = static_cast<float>(height);
    return {static_cast<float>(x) - 0.38F * side, static_cast<float>(y) - side / 2, 0.76F * side, side};
  }
};

inline Drawing drawing_of(int width, int height, const std::vector<DrawnFace>& faces) {
  struct Oval {
    double x, y, across, down;
    Bgr colour;
  };
  constexpr Bgr hair{30, 40, 60};
  constexpr auto ovals = std::to_array<Oval>({{0, -0.12, 0.44, 0.52, hair},
                                              {0, 0, 0.38, 0.5, {140, 170, 220}},
                                              {0.16, -0.08, 0.08, 0.04, {240, 240, 240}},
                                              {0.16, -0.08, 0.04, 0.04, {30, 30, 40}},
                                              {0.16, -0.18, 0.1, 0.02, hair},
                                              {0, 0.11, 0.06, 0.03, {100, 120, 170}},
                                              {0, 0.27, 0.13, 0.04, {80, 80, 170}}});
  Drawing drawing(width, height, {150, 120, 90});
  for (const DrawnFace& face : faces) {
    for (const Oval& oval : ovals) {
      drawing.paint(oval.colour, [&](int x, int y) {
        const double across = (std::abs(x + 0.5 - face.x) - oval.x * face.height) / (oval.across * face.height);
        const double down = (y + 0.5 - face.y - oval.y * face.height) / (oval.down * face.height);
        return across * across + down * down < 1;
      });
    }
  }
  return drawing;
}

inline constexpr Box stop_sign{240.5F, 30.5F, 120, 120};

inline Drawing drawing_of_a_stop_sign() {
  Drawing drawing(1000, 250, {230, 190, 150});
  drawing.paint({70, 130, 80}, [](int, int y) { return y > 200; });
  drawing.paint({90, 90, 90}, [](int x, int y) { return std::abs(x - 300) < 3 && y > 100 && y < 220; });
  const auto octagon = [](int radius) {
    return [=](int x, int y) {
      const int across = std::abs(x - 300), down = std::abs(y - 90);
      return std::max(across, down) < radius && 7 * (across + down) < 10 * radius;
    };
  };
  drawing.paint({255, 255, 255}, octagon(60));
  drawing.paint({30, 30, 200}, octagon(56));
  constexpr std::array word{"### ### ### ###",  //
                            "#    #  # # # #",  //
                            "###  #  # # ###",  //
                            "  #  #  # # #  ",  //
                            "###  #  ### #  "};
  drawing.paint({255, 255, 255}, [&](int x, int y) {
    return x >= 255 && x < 345 && y >= 75 && y < 105 && word.at((y - 75) / 6)[(x - 255) / 6] == '#';
  });
  return drawing;
}

MATCHER_P3(is_found, wanted, least_overlap, slack, testing::PrintToString(wanted)) {
  return arg.name == wanted.name && overlap_of(arg.box, wanted.box) >= least_overlap &&
         std::abs(arg.score - wanted.score) <= slack;
}

}  // namespace saccade::test
