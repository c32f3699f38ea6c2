#pragma once

#include <set>

#include "io/frame_ranges.hpp"
#include "measure/clock.hpp"
#include "measure/coordinates.hpp"

namespace saccade::measure {

/// A target's rows in the scene, by tick.
struct Readings {
  Trace places;
  std::vector<Spot> pointers;  ///< Where one pixel leads, in a direction that turns with the target.
  std::vector<bool> bridged;   ///< Its place is not believed, and its neighbours' stand in.
  FrameRanges left_out{};      ///< Short uncertain spans, which are bridged, or have no places beside a gap.
  FrameRanges uncertain{};     ///< The other uncertain spans, which are measured for want of better.
  std::set<int> jumps{};       ///< The frames that it did not reach by moving.
  bool beyond_horizon = false;
  FrameRanges off_ruler{};     ///< Where its size says that it is much nearer or further than the ruler was.
  bool carries_ruler = false;  ///< So its own size gave the scale, and its places are the sum of its steps.

  /// The median length of a pixel.
  [[nodiscard]] double usual_pixel() const;
};

/// A target that leaves the ruler's distance while the camera moves carries the ruler along, if that was laid on it.
[[nodiscard]] Readings readings_of(const project::Target& target, std::span<const Tick> ticks,
                                   const project::Document& document, const Coordinates& coordinates);

}  // namespace saccade::measure
