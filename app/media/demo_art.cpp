#include "media/demo_art.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <vector>

namespace saccade::demo {
namespace {

/// Blue, green, red and alpha from 0 to 1, premultiplied.
using Ink = cv::Vec4f;

// Places in the landscape are in units of its height, from its top left corner.
constexpr float waterline = 0.80F;
constexpr float sun_x = 1.08F;
constexpr float sun_y = 0.545F;

Ink ink(std::uint32_t rgb) { return Ink(rgb & 255, (rgb >> 8) & 255, rgb >> 16, 255) / 255.F; }
Ink light(std::uint32_t rgb) { return ink(rgb) - Ink(0, 0, 0, 1); }
Ink mix(const Ink& from, const Ink& to, float share) { return from + (to - from) * std::clamp(share, 0.F, 1.F); }
Ink shade(const Ink& colour, float gain) { return colour.mul(Ink(gain, gain, gain, 1)); }
float fraction(float value) { return value - std::floor(value); }

float smooth_step(float from, float to, float value) {
  const float t = std::clamp((value - from) / (to - from), 0.F, 1.F);
  return t * t * (3 - 2 * t);
}

float lattice_value(int x, int y) {
  std::uint32_t bits = static_cast<std::uint32_t>(x) * 0x9E3779B1U ^ static_cast<std::uint32_t>(y) * 0x85EBCA77U;
  bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
  bits = (bits ^ bits >> 12) * 0x297A2D39U;
  return static_cast<float>(bits >> 8) / (1 << 24);
}

/// Fractal value noise from 0 to 1, with features of about one unit.
float noise(float x, float y, int octaves) {
  float sum = 0, weights = 0, weight = 1;
  for (int octave = 0; octave < octaves; ++octave) {
    const int column = cvFloor(x), row = cvFloor(y);
    const float across = smooth_step(0, 1, x - column), down = smooth_step(0, 1, y - row);
    const auto along = [&](int at) {
      return lattice_value(column, at) * (1 - across) + lattice_value(column + 1, at) * across;
    };
    sum += weight * (along(row) * (1 - down) + along(row + 1) * down);
    weights += weight;
    weight *= 0.52F;
    x = 2.03F * x + 17.1F;
    y = 2.03F * y + 5.3F;
  }
  return sum / weights;
}

/// Lays shader(x, y) over the part of `canvas` within `area`. Both are in units of the canvas's height.
template <class Shader>
void paint(cv::Mat4f& canvas, const cv::Rect2f& area, const Shader& shader) {
  const auto unit = static_cast<float>(canvas.rows);
  const cv::Rect pixels = cv::Rect(cv::Rect2f(area.tl() * unit, area.br() * unit)) & cv::Rect({}, canvas.size());
  for (int row = pixels.y; row < pixels.br().y; ++row) {
    for (int column = pixels.x; column < pixels.br().x; ++column) {
      const Ink top = shader((column + 0.5F) / unit, (row + 0.5F) / unit);
      canvas(row, column) = top + canvas(row, column) * (1 - top[3]);
    }
  }
}

cv::Rect2f rows_between(float top, float bottom) { return {0, top, 16, bottom - top}; }

cv::Mat to_bytes(const cv::Mat4f& canvas) {
  cv::Mat bytes;
  canvas.convertTo(bytes, CV_8U, 255);
  return bytes;
}

float sun_distance(float x, float y) { return std::sqrt((x - sun_x) * (x - sun_x) + (y - sun_y) * (y - sun_y)); }

Ink sky(float x, float y) {
  Ink colour = mix(ink(0x16265C), ink(0x4A5BA6), y / 0.24F);
  colour = mix(colour, ink(0xC987A6), smooth_step(0.14F, 0.48F, y));
  colour = mix(colour, ink(0xFFB183), smooth_step(0.34F, 0.64F, y));
  const float distance = sun_distance(x, y), glow = 1 / (1 + 26 * distance * distance);
  const float streaks = noise(2.2F * x + 3 * y, 15 * y + 1.5F * x + 4, 5);
  const Ink cirrus = mix(ink(0x8A74B0), ink(0xFFC4A0), 1.7F * y + glow - 0.1F);
  colour = mix(colour, cirrus, 0.75F * smooth_step(0.5F, 0.82F, streaks));
  colour = mix(colour, ink(0xFFE2A0), 0.85F * glow);
  return mix(colour, ink(0xFFFDF0), smooth_step(0.046F, 0.034F, distance));
}

struct Ridge {
  float base, height, frequency;
  std::uint32_t rock, mist;
};

void paint_ridge(cv::Mat4f& canvas, const Ridge& ridge) {
  const auto unit = static_cast<float>(canvas.rows);
  std::vector<float> crest(canvas.cols);
  for (int column = 0; column < canvas.cols; ++column) {
    const float x = column / unit, valley = 0.35F + 0.65F * smooth_step(0, 0.75F, std::abs(x - sun_x));
    crest[column] = ridge.base - 1.7F * ridge.height * valley * noise(ridge.frequency * x, 90 * ridge.base, 7);
  }
  paint(canvas, rows_between(ridge.base - 1.7F * ridge.height, waterline), [&](float x, float y) {
    const float depth = y - crest[static_cast<int>(x * unit)];
    if (depth * unit < -0.5F) return Ink();
    const float gullies = noise(26 * x + 14 * depth * (x < sun_x ? -1 : 1), 15 * y, 4);
    Ink colour = shade(ink(ridge.rock), 0.86F + 0.3F * smooth_step(0.3F, 0.7F, gullies));
    colour = mix(colour, ink(ridge.mist), smooth_step(ridge.base - ridge.height, ridge.base + 0.06F, y));
    const float distance = sun_distance(x, y);
    return mix(colour, ink(0xFFC48A), 0.6F / (1 + 45 * distance * distance)) * std::min(depth * unit + 0.5F, 1.F);
  });
}

void paint_lake(cv::Mat4f& canvas) {
  const auto unit = static_cast<float>(canvas.rows);
  paint(canvas, rows_between(waterline, 1), [&](float x, float y) {
    const float depth = y - waterline, near = depth + 0.03F;
    const float ripple = noise(1.6F * (x - sun_x) / near, 5 / near, 3) - 0.5F;
    const float mirrored_y = waterline - 1 / unit - depth * (2.1F + 0.9F * ripple);
    const int column = std::clamp(static_cast<int>((x + 0.2F * depth * ripple) * unit), 0, canvas.cols - 1);
    const Ink& mirrored = canvas(static_cast<int>(mirrored_y * unit), column);
    const Ink water = mirrored.mul(mix(ink(0xE4DCEC), ink(0x9C84A0), 5 * depth));
    const float glitter = smooth_step(0.02F, 0.3F, ripple) * smooth_step(0.6F * near + 0.02F, 0, std::abs(x - sun_x));
    return mix(water, ink(0xFFE6B0), glitter);
  });
}

struct Pine {
  float x, top, foot;
};

void paint_pine(cv::Mat4f& canvas, const Pine& pine, const Ink& needles) {
  const float height = pine.foot - pine.top, reach = 0.26F * height, pixels = height * canvas.rows;
  paint(canvas, {pine.x - reach, pine.top, 2 * reach, height}, [&](float x, float y) {
    const float across = (x - pine.x) / height, down = (y - pine.top) / height, out = std::abs(across);
    // Boughs droop away from the trunk, and each has its own length.
    const float tufts = noise(110 * across + 50 * pine.x, 60 * down, 2);
    const float bough =
        30 * std::sqrt(std::max(down - 0.42F * out + 0.02F, 0.F)) + 0.7F * tufts + noise(25 * across, 9 * down, 1);
    const float length = 0.8F + 0.3F * lattice_value(static_cast<int>(bough), cvRound(999 * pine.x) + (across < 0));
    const float edge =
        0.23F * down * length * (0.5F + 0.5F * std::sin(2.6F * fraction(bough))) * (0.75F + 0.5F * tufts);
    const float lit = smooth_step(0.2F, 1.1F, (pine.x < sun_x ? across : -across) / (0.2F * down + 0.01F));
    const Ink colour = shade(needles, 1.25F - 0.6F * fraction(bough)) + light(0x3C2418) * (lit * tufts);
    return colour * std::clamp((edge - out) * pixels + 0.6F, 0.F, 1.F);
  });
}

/// The colour of the cloth at `gore` panels round the balloon, and `down` from its crown (0) to its mouth (1).
Ink cloth(Livery livery, float gore, float down) {
  const auto pick = [](std::initializer_list<std::uint32_t> colours, float index) {
    return ink(colours.begin()[static_cast<std::size_t>(index) % colours.size()]);
  };
  const float zigzag = std::abs(fraction(gore / 2) - 0.5F);
  switch (livery) {
    case Livery::chevrons:
      return pick({0x7B2FBE, 0xE5233D, 0xFF8A1E, 0xFFDD33, 0x2DBE60, 0x1E88E5}, 9 * down + 1.8F * zigzag);
    case Livery::chequers:
      return pick({0x00B8A9, 0xFFF6E5, 0x00B8A9, 0x0B2E59}, std::floor(gore) + std::floor(8 * down));
    case Livery::stripes:
      if (std::abs(down - 0.46F) < 0.1F) return ink(std::abs(down - 0.46F) < 0.16F * zigzag ? 0xFFFFFF : 0x14213D);
      return pick({0xE01E37, 0xFFD23F}, gore);
    case Livery::bands:
      return pick({0xF26A4B, 0xFFF1D6, 0x3D5A98, 0xFFF1D6}, 7 * down);
    case Livery::spiral:
      return pick({0xD6409F, 0xFFE8F0, 0x5B3A9E}, gore + std::floor(9 * down));
  }
  return {};
}

// The balloon's measures, in units of its height.
constexpr float bulb_radius = balloon_aspect / 2;
constexpr float mouth_y = 0.87F;
constexpr float mouth_radius = 0.065F;
constexpr float basket_y = 0.935F;

Ink envelope(Livery livery, float across, float y) {
  // A sphere, and below it the cone that touches it.
  constexpr float join_y = 1.55F * bulb_radius;
  const float rise = (std::min(y, join_y) - bulb_radius) / bulb_radius, girth = std::sqrt(1 - rise * rise);
  const float radius = std::lerp(bulb_radius * girth, mouth_radius, std::max(y - join_y, 0.F) / (mouth_y - join_y));
  if (std::abs(across) >= radius) return {};
  const float longitude = std::asin(across / radius), gore = 18 * (longitude / (2 * std::numbers::pi_v<float>)+1);
  const float facing = longitude + 0.7F * (fraction(gore) - 0.5F);
  const float sunlight = std::max(girth * (0.7F * std::sin(facing) + 0.62F * std::cos(facing)) - 0.35F * rise, 0.F);
  const float seam = smooth_step(0.5F, 0.42F, std::abs(fraction(gore) - 0.5F));
  const float burner = smooth_step(0.55F, mouth_y, y) * std::cos(longitude);
  const Ink colour = cloth(livery, gore, y / mouth_y);
  return shade(colour, (0.42F + 0.62F * sunlight + 0.3F * burner) * (0.84F + 0.16F * seam)) +
         light(0xFF9A40) * (0.3F * burner + 0.35F * smooth_step(0.8F, 1.5F, longitude)) +
         light(0x0A0C24) * (1 - sunlight);
}

Ink basket(float across, float y) {
  const float out = std::abs(across);
  if (y > basket_y) {
    if (out > 0.05F - 0.15F * (y - basket_y)) return {};
    return shade(ink(y < basket_y + 0.014F ? 0x4A2A1A : 0x8A5A30), 0.85F + 6 * across);
  }
  const float down = (y - mouth_y) / (basket_y - mouth_y);
  if (std::abs(out - std::lerp(mouth_radius - 0.004F, 0.043F, down)) < 0.004F) return ink(0x2A1E24);
  return ink(0xFFE9A0) * smooth_step(0.026F * (1 - down) + 0.004F, 0.002F, out);
}

}  // namespace

cv::Mat paint_landscape(cv::Size size) {
  constexpr std::array<Ridge, 4> ridges{{{0.66F, 0.26F, 3.1F, 0x8C74AE, 0xE9A39C},
                                         {0.71F, 0.20F, 3.9F, 0x62599A, 0xC98CA0},
                                         {0.76F, 0.15F, 3.3F, 0x3E4280, 0x8E70A0},
                                         {0.80F, 0.08F, 4.6F, 0x232C5C, 0x4A4880}}};
  cv::Mat4f canvas(size, Ink());
  paint(canvas, rows_between(0, waterline), sky);
  for (const Ridge& ridge : ridges) paint_ridge(canvas, ridge);
  for (int tree = 0; tree < 260; ++tree) {
    const float x = 1.8F * lattice_value(tree, 1), grove = 0.3F + smooth_step(0.05F, 0.7F, std::abs(x - sun_x));
    paint_pine(canvas, {x, waterline - grove * (0.018F + 0.03F * lattice_value(tree, 2)), waterline}, ink(0x1E2550));
  }
  paint_lake(canvas);
  return to_bytes(canvas);
}

cv::Mat paint_foreground(cv::Size size) {
  constexpr std::array<Pine, 8> pines{{{0.02F, 0.50F, 1.02F},
                                       {0.14F, 0.66F, 1.02F},
                                       {0.56F, 0.72F, 1.02F},
                                       {0.31F, 0.56F, 1.04F},
                                       {0.42F, 0.20F, 1.10F},
                                       {1.55F, 0.79F, 1.02F},
                                       {1.65F, 0.64F, 1.02F},
                                       {1.76F, 0.47F, 1.04F}}};
  cv::Mat4f canvas(size, Ink());
  for (const Pine& pine : pines) paint_pine(canvas, pine, ink(0x0D182B));
  paint(canvas, rows_between(0.88F, 1), [&](float x, float y) {
    const float bank = 1.03F - 0.1F * smooth_step(0.1F, 0.75F, std::abs(x - sun_x)) - 0.03F * noise(14 * x, 3, 6);
    return ink(0x090F1E) * std::clamp((y - bank) * size.height, 0.F, 1.F);
  });
  return to_bytes(canvas);
}

cv::Mat paint_balloon(Livery livery, int height, float haze) {
  constexpr int oversampling = 2;
  const cv::Size size(cvRound(height * balloon_aspect), height);
  cv::Mat4f canvas(size * oversampling, Ink());
  paint(canvas, rows_between(0, 1), [&](float x, float y) {
    const Ink colour = y < mouth_y ? envelope(livery, x - bulb_radius, y) : basket(x - bulb_radius, y);
    return mix(colour, ink(0xB98AAE) * colour[3], haze);
  });
  cv::resize(canvas, canvas, size, 0, 0, cv::INTER_AREA);
  return to_bytes(canvas);
}

cv::Mat paint_cloud(int height, int seed) {
  cv::Mat4f canvas(height, cvRound(height * cloud_aspect), Ink());
  const auto density = [&](float x, float y) {
    const float across = 2 * x / cloud_aspect - 1, down = (y - 0.66F) / (y < 0.66F ? 0.66F : 0.34F);
    return 0.95F * noise(3 * x + 11 * seed, 4.5F * y, 5) - 0.12F - 0.8F * (across * across + down * down);
  };
  paint(canvas, rows_between(0, 1), [&](float x, float y) {
    const float here = density(x, y), lit = here - density(x + 0.05F, y + 0.06F);
    return mix(ink(0x9481B8), ink(0xFFD0B4), 0.25F + 0.4F * y + 1.8F * lit) * smooth_step(-0.04F, 0.24F, here);
  });
  return to_bytes(canvas);
}

}  // namespace saccade::demo
