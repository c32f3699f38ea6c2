#pragma once

#include "core/tracking/surface/parameters.hpp"
#include "core/tracking/surface/surface_target.hpp"

namespace saccade::tracking::surface {

inline constexpr int side_probes = 16;
inline constexpr int most_votes = most_patches + 4 * side_probes;
inline constexpr int widest_reach = 4;

/// A patch's or an edge's word on how far one place of a shape is out. Lengths are in the frame's pixels.
struct Vote {
  Vec2 place;
  Vec2 shift;
  Vec2 axis;          ///< The unit direction in which it is surest.
  float sureness[2];  ///< One over its standard error, along the axis and across it.
  float stake;        ///< What it is worth to support, if it agrees. 0 if there was nothing to compare.
  float belief;       ///< From 0, for no match, to 1.
  float proof;        ///< The same, but only for a match that chance would hardly give.
  float flanks[2];    ///< Of an edge: the greys outside and inside it.
  /// Of a patch, along the motion and then across it: the energy of the frame's gradients, and of the template's. The
  /// frame's is half taken from the product of the two, since noise would raise it and a mismatch lower that product.
  Sums<4> energies;
};

/// One look at the frame, at one level, round a shape.
struct Pass {
  Corners corners;
  int level;
  int reach;        ///< How many samples each way are searched.
  Movement motion;  ///< In a frame's time, at the pace of this one.
  float exposure;   ///< The share of that time for which the shutter was open.

  [[nodiscard]] SACCADE_HD Vec2 motion_at(Vec2 place) const {
    return motion.shift + times(place - corners.mean(), motion.swing);
  }
  [[nodiscard]] SACCADE_HD Vec2 blur_at(Vec2 place) const { return motion_at(place) * exposure; }
  /// In pixels a frame, near the shape's rim.
  [[nodiscard]] SACCADE_HD float speed() const {
    return length(motion.shift) + 0.5F * corners.size() * length(motion.swing);
  }
};

}  // namespace saccade::tracking::surface
