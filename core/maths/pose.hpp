#pragma once

#include <saccade/track.hpp>

#include "core/maths/vectors.hpp"

namespace saccade::tracking {

/// A rectangle in the frame, turned clockwise about its centre by `angle` radians.
struct Pose {
  Vec2 centre;
  float width;
  float height;
  float angle;

  [[nodiscard]] SACCADE_HD float size() const { return sqrtf(width * height); }
  [[nodiscard]] SACCADE_HD Pose at(Vec2 place) const { return {place, width, height, angle}; }
  [[nodiscard]] SACCADE_HD Pose scaled(float across, float down) const {
    return {centre, width * across, height * down, angle};
  }
  /// The point that lies the given shares of the width and the height from the centre.
  [[nodiscard]] SACCADE_HD Vec2 point(Vec2 share) const {
    return centre + times({share.x * width, share.y * height}, direction(angle));
  }
};

/// Whether a point lies in a pose that is taken as upright.
SACCADE_HD bool covers(const Pose& pose, Vec2 point) {
  return 2 * fabsf(point.x - pose.centre.x) < pose.width && 2 * fabsf(point.y - pose.centre.y) < pose.height;
}

SACCADE_HD Pose mix_poses(const Pose& from, const Pose& to, float share) {
  return {mix(from.centre, to.centre, share), mix(from.width, to.width, share), mix(from.height, to.height, share),
          mix(from.angle, to.angle, share)};
}

/// The upright box round the ellipse that fills a pose.
SACCADE_HD Box box_of(const Pose& pose) {
  const Vec2 turn = direction(pose.angle);
  const float width = length({pose.width * turn.x, pose.height * turn.y});
  const float height = length({pose.width * turn.y, pose.height * turn.x});
  return {pose.centre.x - width / 2, pose.centre.y - height / 2, width, height};
}

}  // namespace saccade::tracking
