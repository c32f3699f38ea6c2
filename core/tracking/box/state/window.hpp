#pragma once

#include "core/colour.hpp"
#include "core/maths/fft.hpp"
#include "core/maths/pose.hpp"
#include "core/tracking/box/features/gradients.hpp"

namespace saccade::tracking {

inline constexpr int window_cells = fft_side;
inline constexpr int window_samples = window_cells * cell_side;
inline constexpr int map_side = 2 * window_cells;

/// The channels after the orientations.
enum Channel : std::uint8_t { brightness = orientations, red_green, yellow_blue, posterior, channel_count };
inline constexpr int channel_pairs = channel_count / 2;

/// A square of the frame around one guess at the target, and what the models make of it.
struct Window {
  float cells[channel_count][window_cells * window_cells];
  float cell_energy[window_cells * window_cells];
  float pair_energy[channel_pairs];
  Spectrum pair_response[channel_pairs];
  // The maps. Entry (map_side / 2, map_side / 2) stands for a target in the window's centre.
  float posterior[map_side][map_side];
  Pixel colour[map_side][map_side];
  float sameness[map_side][map_side];  ///< With the background's plate, from 0 to 1,
  float known[map_side][map_side];     ///< and how surely the plate shows the background there.
  float response[map_side][map_side];
  float contrast[map_side][map_side];
  float background[map_side][map_side];  ///< The share of a box that shows the background.
  float likelihood[map_side][map_side];

  [[nodiscard]] SACCADE_HD float background_at(int x, int y) const { return known[y][x] * sameness[y][x]; }
  [[nodiscard]] SACCADE_HD float novelty_at(int x, int y) const { return known[y][x] * (1 - sameness[y][x]); }
};

/// The posterior at a place in a window, in entries of its maps.
SACCADE_HD float posterior_at(const Window& window, Vec2 place) {
  const float x = clamp(place.x - 0.5F, 0.0F, map_side - 1.001F);
  const float y = clamp(place.y - 0.5F, 0.0F, map_side - 1.001F);
  const int left = static_cast<int>(x);
  const int top = static_cast<int>(y);
  const auto in_row = [&](int row) {
    return mix(window.posterior[row][left], window.posterior[row][left + 1], x - static_cast<float>(left));
  };
  return mix(in_row(top), in_row(top + 1), y - static_cast<float>(top));
}

struct MapProjection {
  Vec2 centre;
  Vec2 unturn;
  Vec2 scale;

  [[nodiscard]] SACCADE_HD static MapProjection of(const Pose& area) {
    return {area.centre, direction(-area.angle), {map_side / area.width, map_side / area.height}};
  }

  SACCADE_HD Vec2 operator()(Vec2 point) const {
    const Vec2 offset = times(point - centre, unturn);
    return {0.5F * map_side + offset.x * scale.x, 0.5F * map_side + offset.y * scale.y};
  }
};

}  // namespace saccade::tracking
