#pragma once

#include <saccade/track.hpp>

#include "core/maths/vectors.hpp"

namespace saccade::segmentation {

/// The mask that a pass has chosen.
struct MaskMeasurement {
  Box outline;                 ///< The box round it, which has no size if it is empty.
  float quality = 0;           ///< The mask's predicted overlap with the truth.
  float visible = 0;           ///< The logit of the target being in view.
  float area = 0;              ///< In pixels.
  bool taken = false;          ///< It is another target's.
  bool crowded = false;        ///< There are other targets,
  bool has_neighbour = false;  ///< and one is in the crop, or as near to the fast tracker's box.
};

[[nodiscard]] inline tracking::Vec2 centre_of(const Box& box) {
  return {box.x + box.width / 2, box.y + box.height / 2};
}

[[nodiscard]] inline Box box_at(tracking::Vec2 centre, float width, float height) {
  return {centre.x - width / 2, centre.y - height / 2, width, height};
}

}  // namespace saccade::segmentation
