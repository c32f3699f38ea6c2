#include "media/recording/follower.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "media/recording/canvas.hpp"

namespace saccade {
namespace {

/// How far the crop trails a target that moves steadily.
constexpr double lag_s = 0.4;

int crop_side(double wanted, int room) { return std::clamp(2 * static_cast<int>(std::lround(wanted / 2)), 2, room); }

void cut_out(const cv::Mat& from, cv::Point2d centre, const cv::Mat& to) {
  if (from.depth() == CV_8U) return cv::getRectSubPix(from, to.size(), centre, to);
  const cv::Matx23d shift(1, 0, centre.x - (to.cols - 1) / 2.0, 0, 1, centre.y - (to.rows - 1) / 2.0);
  cv::warpAffine(from, to, shift, to.size(), int{cv::INTER_LINEAR} | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
}

}  // namespace

Follower::Follower(TargetId target, double aspect, const SourceInfo& source)
    : target_(target),
      across_{even_up(source.width), crop_side(source.height * aspect / source.pixel_aspect, even_up(source.width))},
      down_{even_up(source.height), crop_side(source.width * source.pixel_aspect / aspect, even_up(source.height))} {}

/// A critically damped spring, solved exactly, so that it neither overshoots nor depends on the frame rate. It stiffens
/// as the target nears the crop's edge.
void Follower::Pan::move(double elapsed_s) {
  const double aim = std::clamp(goal, length / 2.0, room - length / 2.0);
  const double offset = centre - aim;
  const double urgency = std::min(1.0, std::abs(offset) / (length / 2.0));
  const double rate = 2 / lag_s * (1 + 8 * urgency * urgency);
  const double push = speed + rate * offset;
  const double decay = std::exp(-rate * elapsed_s);
  centre = std::clamp(aim + (offset + push * elapsed_s) * decay, length / 2.0, room - length / 2.0);
  speed = (speed - rate * push * elapsed_s) * decay;
}

YuvPicture Follower::crop(const YuvPicture& canvas, double time_s, std::span<const NamedTrack> tracks) {
  const auto track = std::ranges::find(tracks, target_, &Track::id);
  if (track != tracks.end() && track->state != TrackState::lost) {
    across_.goal = track->box.x + track->box.width / 2;
    down_.goal = track->box.y + track->box.height / 2;
  }
  constexpr double settled_s = 100;
  const double elapsed_s = time_s_ ? time_s - *time_s_ : settled_s;
  time_s_ = time_s;
  across_.move(elapsed_s);
  down_.move(elapsed_s);

  YuvPicture result = canvas.blank({width(), height()}, pool_);
  // Whole-pixel steps would judder in a slow pan.
  for (int plane = 0; plane < std::ssize(result.planes); ++plane) {
    const cv::Mat& to = result.planes[plane];
    const cv::Point2d centre = cv::Point2d(across_.centre, down_.centre) / (plane == 0 ? 1 : 2) - cv::Point2d(0.5, 0.5);
    cut_out(canvas.planes[plane], centre, to);
  }
  return result;
}

}  // namespace saccade
