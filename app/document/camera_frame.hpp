#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace saccade {

/// Observation by row. Places that it can map get a positive third coordinate.
using Homography = std::array<double, 9>;
inline constexpr Homography unmoved{1, 0, 0, 0, 1, 0, 0, 0, 1};

/// How well the background told the camera's motion.
enum class Footing : std::uint8_t { unasked, sure, doubtful, unknown };
inline constexpr std::array<std::string_view, 4> footing_names{"unasked", "sure", "doubtful", "unknown"};

/// What a frame's pixels say about the camera.
struct CameraFrame {
  float change = -1;  ///< Since the frame before, in grey levels, where it is greatest. Negative if there is none.
  Footing footing = Footing::unasked;
  int anchor = 0;             ///< The frame to which this one is tied by an unbroken chain of backgrounds.
  Homography pose = unmoved;  ///< Into the first frame, between square pixels that are free of the lens's distortion.
  bool moves = false;         ///< The footing was not asked for, but a spot check has seen the background move.

  friend bool operator==(const CameraFrame&, const CameraFrame&) = default;
};

}  // namespace saccade
