#pragma once

#include <array>
#include <cstdint>
#include <saccade/track.hpp>

namespace saccade {

/// In the window and in recordings, a box is solid while tracking and dashed when uncertain. A lost target's has only
/// its corners, each this share of a side.
inline constexpr float lost_corner_share = 0.2F;

struct Rgb {
  std::uint8_t red, green, blue;

  friend bool operator==(const Rgb&, const Rgb&) = default;
};

inline constexpr int target_colour_count = 7;

/// A target's colour, in the window and in recordings: Okabe and Ito's, which colour-blind people can tell apart.
[[nodiscard]] constexpr Rgb target_colour(TargetId id) {
  constexpr std::array<Rgb, target_colour_count> colours{
      {{230, 159, 0}, {86, 180, 233}, {0, 158, 115}, {240, 228, 66}, {204, 121, 167}, {213, 94, 0}, {0, 114, 178}}};
  return colours.at(static_cast<std::size_t>(id) % colours.size());
}

}  // namespace saccade
