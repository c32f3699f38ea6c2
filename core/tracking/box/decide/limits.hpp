#pragma once

#include "core/image/pyramid.hpp"
#include "core/maths/pose.hpp"
#include "core/tracking/parameters.hpp"

namespace saccade::tracking {

SACCADE_HD Box visible_part(const Box& box, const Pyramid& frame) {
  const float left = greater(box.x, 0.0F);
  const float top = greater(box.y, 0.0F);
  return {left, top, lesser(box.x + box.width, static_cast<float>(frame.width)) - left,
          lesser(box.y + box.height, static_cast<float>(frame.height)) - top};
}

/// Keeps the centre in the frame, the aspect near the first, and the size between tiny and the frame's.
SACCADE_HD Pose bounded(Pose pose, const Pose& first, const Pyramid& frame) {
  const Vec2 limit{static_cast<float>(frame.width), static_cast<float>(frame.height)};
  pose.centre = {clamp(pose.centre.x, 0.0F, limit.x), clamp(pose.centre.y, 0.0F, limit.y)};
  const float size =
      clamp(pose.size(), lesser(parameters::least_size, first.size()), greater(sqrtf(limit.x * limit.y), first.size()));
  const float first_aspect = first.width / first.height;
  const float elongation = sqrtf(clamp(pose.width / pose.height, first_aspect / parameters::aspect_limit,
                                       first_aspect * parameters::aspect_limit));
  return {pose.centre, size * elongation, size / elongation, pose.angle};
}

}  // namespace saccade::tracking
