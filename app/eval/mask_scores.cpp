#include "eval/mask_scores.hpp"

#include <opencv2/imgproc.hpp>

namespace saccade::eval {
namespace {

cv::Mat region_of(const LabelPicture& picture) { return cv::Mat(picture.labels).reshape(1, picture.height) != 0; }

/// The pixels that differ from the one to their right, below them or both.
cv::Mat boundary_of(const cv::Mat& region) {
  cv::Mat edges;
  cv::morphologyEx(region, edges, cv::MORPH_GRADIENT, cv::Mat::ones(2, 2, CV_8U), {0, 0});
  return edges;
}

/// The share of one boundary that lies near the other.
double share_near(const cv::Mat& boundary, const cv::Mat& other) {
  const int count = cv::countNonZero(boundary);
  if (count == 0) return 1;
  cv::Mat distances;
  cv::distanceTransform(~other, distances, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  const double reach = std::ceil(0.008 * std::hypot(boundary.cols, boundary.rows));
  return static_cast<double>(cv::countNonZero(boundary & (distances <= reach))) / count;
}

}  // namespace

MaskScores score_mask(const LabelPicture& found, const LabelPicture& truth) {
  const cv::Mat ours = region_of(found);
  const cv::Mat theirs = region_of(truth);
  const int either = cv::countNonZero(ours | theirs);
  const cv::Mat our_edges = boundary_of(ours);
  const cv::Mat their_edges = boundary_of(theirs);
  const double precision = share_near(our_edges, their_edges);
  const double recall = share_near(their_edges, our_edges);
  return {either == 0 ? 1 : static_cast<double>(cv::countNonZero(ours & theirs)) / either,
          precision + recall == 0 ? 0 : 2 * precision * recall / (precision + recall)};
}

std::optional<MaskScores> mean_of(std::span<const MaskScores> scores) {
  if (scores.empty()) return std::nullopt;
  MaskScores mean;
  for (const MaskScores& one : scores) {
    mean.j += one.j / static_cast<double>(scores.size());
    mean.boundary += one.boundary / static_cast<double>(scores.size());
  }
  return mean;
}

}  // namespace saccade::eval
