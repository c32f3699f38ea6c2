#include "measure/optics.hpp"

#include <opencv2/calib3d.hpp>

namespace saccade::measure {
namespace {

/// OpenCV puts whole numbers at the centres of pixels, and we put them at their corners.
cv::Matx33d camera_matrix(const Lens& lens) {
  return {lens.focal_length.x, 0, lens.centre.x + 0.5, 0, lens.focal_length.y, lens.centre.y + 0.5, 0, 0, 1};
}

}  // namespace

Spot Optics::straightened(Spot pixel) const {
  if (lens_) {
    const cv::Matx33d camera = camera_matrix(*lens_);
    const std::vector<cv::Point2d> filmed{{pixel.x, pixel.y}};
    std::vector<cv::Point2d> ideal;
    if (lens_->fisheye) {
      cv::fisheye::undistortPoints(filmed, ideal, camera, lens_->distortion, cv::noArray(), camera);
    } else {
      // The five steps that it takes by default leave pixels of error in the corners of a wide lens.
      const cv::TermCriteria until(cv::TermCriteria::COUNT + cv::TermCriteria::EPS, 100, 1e-4);
      cv::undistortPoints(filmed, ideal, camera, lens_->distortion, cv::noArray(), camera, until);
    }
    pixel = {ideal[0].x, ideal[0].y};
  }
  return {pixel.x * pixel_aspect_, pixel.y};
}

std::optional<Spot> Optics::as_filmed(Spot ideal) const {
  if (!lens_) return Spot{ideal.x / pixel_aspect_, ideal.y};
  const cv::Matx33d camera = camera_matrix(*lens_);
  const cv::Vec3d ray = camera.inv() * cv::Vec3d(ideal.x / pixel_aspect_, ideal.y, 1);
  std::vector<cv::Point2d> filmed;
  if (lens_->fisheye) {
    cv::fisheye::distortPoints(std::vector<cv::Point2d>{{ray[0], ray[1]}}, filmed, camera, lens_->distortion);
  } else {
    cv::projectPoints(std::vector<cv::Point3d>{ray}, cv::Vec3d(), cv::Vec3d(), camera, lens_->distortion, filmed);
  }
  const Spot pixel{filmed[0].x, filmed[0].y};
  return length(straightened(pixel) - ideal) < 1 ? std::optional(pixel) : std::nullopt;
}

}  // namespace saccade::measure
