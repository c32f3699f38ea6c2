#pragma once

#include <opencv2/core.hpp>
#include <span>

// The places of a grey picture that can be followed.
namespace saccade::measure {

/// Where a whole patch fits round a point.
[[nodiscard]] cv::Rect inner_part(const cv::Mat& grey);

/// About a hundred, from all over the inner part but for `left_out`.
[[nodiscard]] std::vector<cv::Point2f> corners_of(const cv::Mat& grey, std::span<const cv::Rect> left_out);

/// Whether the patches round two points of the inner parts show one thing. The flow gives an answer even on a blank.
[[nodiscard]] bool look_alike(const cv::Mat& grey, cv::Point2f point, const cv::Mat& other, cv::Point2f other_point);

}  // namespace saccade::measure
