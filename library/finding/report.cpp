#include "library/finding/report.hpp"

#include <algorithm>
#include <cmath>
#include <saccade/errors.hpp>

#include "core/checks.hpp"
#include "core/regions.hpp"
#include "core/segmentation/measurement.hpp"

namespace saccade::finding {

std::optional<Box> trackable_part(const Box& box, const Box& picture) {
  constexpr float least_side = 2;
  const Box part = part_within(box, picture);
  return std::min(part.width, part.height) >= least_side ? std::optional(part) : std::nullopt;
}

bool is_at_edge(const Box& box, const Box& picture) {
  const Box near = segmentation::box_at(segmentation::centre_of(box), 1.2F * box.width, 1.2F * box.height);
  return shared_area(near, picture) < 0.99F * area_of(near);
}

void check_detections(std::span<const Detection> detections) {
  if (std::ssize(detections) > max_detections)
    throw InputError("a frame may have up to " + std::to_string(max_detections) + " detections");
  for (const auto& [box, score, name] : detections) {
    if (!std::isfinite(box.x + box.y + box.width + box.height + score))
      throw InputError("the detection with " + geometry_text(box) + " is not finite");
    if (box.width < 0 || box.height < 0)
      throw InputError("the detection with " + geometry_text(box) + " has a negative size");
  }
}

}  // namespace saccade::finding
