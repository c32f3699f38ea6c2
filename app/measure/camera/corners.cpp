#include "measure/camera/corners.hpp"

#include <array>
#include <opencv2/imgproc.hpp>

#include "measure/camera/flow.hpp"

namespace saccade::measure {
namespace {

// Each cell of a grid gives its own best corners, so that one thing of high contrast cannot take them all.
constexpr int cells_a_side = 4;
constexpr int corners_a_cell = 7;
constexpr double spacing_share = 0.04;  ///< Of the picture's mean side.

/// Harris's constant. It is high, so that the steps of a painted line, which slide along it, are no corners.
constexpr double edge_penalty = 0.15;
constexpr double least_contrast = 2;  ///< In grey levels. An encoder may hold fainter noise still.
constexpr double least_correlation = 0.5;

cv::Mat1b patch_at(const cv::Mat& grey, cv::Point2f point) {
  return grey(cv::Rect(cv::Point(point) - cv::Point(flow_window, flow_window) / 2, cv::Size(flow_window, flow_window)));
}

/// The variance of each, and then their covariance.
std::array<double, 3> covariance_of(const cv::Mat1b& one, const cv::Mat1b& other) {
  int a = 0, b = 0, aa = 0, bb = 0, ab = 0;
  for (int y = 0; y < flow_window; ++y) {
    const std::uint8_t *left = one[y], *right = other[y];
    for (int x = 0; x < flow_window; ++x) {
      a += left[x], b += right[x];
      aa += left[x] * left[x], bb += right[x] * right[x], ab += left[x] * right[x];
    }
  }
  constexpr double count = flow_window * flow_window;
  const auto centred = [](double both, double first, double second) { return (both - first * second / count) / count; };
  return {centred(aa, a, a), centred(bb, b, b), centred(ab, a, b)};
}

}  // namespace

cv::Rect inner_part(const cv::Mat& grey) {
  constexpr int rim = flow_window / 2;
  return {rim, rim, std::max(grey.cols - 2 * rim, 0), std::max(grey.rows - 2 * rim, 0)};
}

std::vector<cv::Point2f> corners_of(const cv::Mat& grey, std::span<const cv::Rect> left_out) {
  cv::Mat allowed = cv::Mat::zeros(grey.size(), CV_8U);
  cv::rectangle(allowed, inner_part(grey), 255, cv::FILLED);
  for (const cv::Rect& area : left_out) cv::rectangle(allowed, area, 0, cv::FILLED);
  std::vector<cv::Point2f> strongest_first, corners;
  const double spacing = spacing_share * std::sqrt(static_cast<double>(grey.total()));
  cv::goodFeaturesToTrack(grey, strongest_first, 0, 1e-6, spacing, allowed, 5, true, edge_penalty);
  cv::Mat1i taken = cv::Mat1i::zeros(cells_a_side, cells_a_side);
  for (const cv::Point2f& corner : strongest_first) {
    int& count = taken(cvRound(corner.y) * cells_a_side / grey.rows, cvRound(corner.x) * cells_a_side / grey.cols);
    const cv::Mat1b patch = patch_at(grey, corner);
    if (count == corners_a_cell || covariance_of(patch, patch)[0] < least_contrast * least_contrast) continue;
    ++count;
    corners.push_back(corner);
  }
  return corners;
}

bool look_alike(const cv::Mat& grey, cv::Point2f point, const cv::Mat& other, cv::Point2f other_point) {
  const auto [own, others, shared] = covariance_of(patch_at(grey, point), patch_at(other, other_point));
  return shared > least_correlation * std::sqrt(own * others);
}

}  // namespace saccade::measure
