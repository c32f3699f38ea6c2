#include "media/recording/matte.hpp"

#include <opencv2/imgproc.hpp>

#include "core/regions.hpp"

namespace saccade {
namespace {

Matte blank_matte(const Box& box, float reach, cv::Size picture) {
  constexpr float far_px = 1e6;
  const auto down = [&](float value) { return 2 * cvFloor(std::clamp(value, -far_px, far_px) / 2); };
  const auto up = [&](float value) { return -down(-value); };
  const cv::Rect whole(cv::Point(down(box.x - reach), down(box.y - reach)),
                       cv::Point(up(box.x + box.width + reach), up(box.y + box.height + reach)));
  return {whole & cv::Rect({}, picture), {}, std::max(whole.width, whole.height)};
}

/// From how far each pixel lies outside the solid part. Even a hard edge fades over one pixel, or it would be jagged.
cv::Mat1b faded(const cv::Mat1f& distance, float solid, float feather) {
  const double slope = 255.0 / std::max(feather, 1.0F);
  cv::Mat1b opacity;
  distance.convertTo(opacity, CV_8U, -slope, 255 + slope * solid);
  return opacity;
}

}  // namespace

Matte box_matte(const Box& box, Shape shape, float feather, cv::Size picture) {
  const bool round = shape == Shape::ellipse;
  Matte matte = blank_matte(box, round ? feather + 1 : feather, picture);
  if (matte.area.empty() || (!round && feather == 0)) return matte;
  const float half_width = std::max(box.width / 2, 0.5F), half_height = std::max(box.height / 2, 0.5F);
  const cv::Point2f first =
      cv::Point2f(matte.area.tl()) - cv::Point2f(box.x + half_width - 0.5F, box.y + half_height - 0.5F);
  cv::Mat1f distance(matte.area.size());
  for (int row = 0; row < distance.rows; ++row) {
    float* out = distance[row];
    const float y = std::abs(first.y + static_cast<float>(row));
    for (int column = 0, columns = distance.cols; column < columns; ++column) {
      const float x = std::abs(first.x + static_cast<float>(column));
      // Both ways are worked out, so that the loop has no branch.
      const float past_x = std::max(x - half_width, 0.0F), past_y = std::max(y - half_height, 0.0F);
      const float u = x / half_width, v = y / half_height;
      const float rim_share = 1 / std::sqrt(std::max(u * u + v * v, 1.0F));
      out[column] = round ? std::sqrt(x * x + y * y) * (1 - rim_share) : std::sqrt(past_x * past_x + past_y * past_y);
    }
  }
  matte.opacity = faded(distance, 0, feather);
  return matte;
}

Matte mask_matte(const Mask& mask, float margin, float feather, cv::Size picture) {
  Matte matte = blank_matte(bounds_of(mask), margin + feather + 1, picture);
  if (matte.area.empty()) return matte;
  cv::Mat1b outside(matte.area.size(), 1);
  for (const Mask::Run& run : mask.runs) {
    const cv::Rect line = cv::Rect(run.left, run.y, run.right - run.left, 1) & matte.area;
    if (!line.empty()) std::fill_n(&outside(line.tl() - matte.area.tl()), line.width, 0);
  }
  cv::Mat1f distance;
  cv::distanceTransform(outside, distance, cv::DIST_L2, cv::DIST_MASK_5);
  matte.opacity = faded(distance, margin, feather);
  return matte;
}

}  // namespace saccade
