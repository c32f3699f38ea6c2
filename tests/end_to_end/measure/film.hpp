#pragma once

#include <opencv2/core.hpp>

#include "support/process.hpp"

namespace saccade::test {

/// Where a round target is on the ground, and how the camera sees the ground. Both are in pixels.
struct Take {
  cv::Point2d target;
  cv::Matx33d view = cv::Matx33d::eye();
  bool blank = false;      ///< The ground has no texture.
  bool captioned = false;  ///< Its lower two fifths lie under a pattern that stays with the picture.
  double growth = 1;       ///< Of the target alone.
};

inline const cv::Size film_size(480, 270);
inline constexpr double target_radius = 12;  ///< On the ground.

/// Writes takes as H.264 at 30 frames a second. Each has noise of its own, unless it equals the one before. The ground
/// reaches 100 pixels beyond the plain view, and 900 to its right.
void write_film(const ScratchFolder& folder, const std::string& name, int frames, const std::function<Take(int)>& take,
                const std::string& arguments = {});

/// "X,Y,W,H" of the target.
[[nodiscard]] std::string box_in(const Take& take);

[[nodiscard]] cv::Point2d seen_at(const cv::Matx33d& view, cv::Point2d ground);

}  // namespace saccade::test
