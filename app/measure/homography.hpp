#pragma once

#include <algorithm>
#include <opencv2/core.hpp>

#include "document/camera_frame.hpp"
#include "document/measuring.hpp"

namespace saccade::measure {

[[nodiscard]] inline cv::Matx33d matrix_of(const Homography& values) { return cv::Matx33d(values.data()); }

[[nodiscard]] inline Homography values_of(const cv::Matx33d& matrix) {
  Homography values;
  std::ranges::copy(matrix.val, values.begin());
  return values;
}

/// Empty on and beyond the horizon.
[[nodiscard]] inline std::optional<Spot> mapped(const cv::Matx33d& matrix, Spot spot) {
  const cv::Vec3d image = matrix * cv::Vec3d(spot.x, spot.y, 1);
  const Spot result{image[0] / image[2], image[1] / image[2]};
  return image[2] > 0 && std::isfinite(result.x + result.y) ? std::optional(result) : std::nullopt;
}

}  // namespace saccade::measure
