#include "measure/camera/camera_watch.hpp"

#include <opencv2/imgproc.hpp>

#include "measure/camera/background.hpp"
#include "media/plane_mat.hpp"

namespace saccade::measure {
namespace {

constexpr int longest_glimpse_side = 560;
/// Change is averaged over squares of this side: large enough to calm noise, and small enough to show a ball.
constexpr int change_block = 4;

int shrink_for(const SourceInfo& source) {
  int shrink = 1;
  while (std::max(source.width, source.height) > longest_glimpse_side * shrink &&
         std::min(source.width, source.height) >= 4 * flow_window * shrink) {
    shrink *= 2;
  }
  return shrink;
}

/// By halves, for which OpenCV has vector code. The result has pixels of its own.
cv::Mat shrunk(const cv::Mat& picture, int shrink) {
  cv::Mat result = picture;
  for (; shrink > 1 && std::min(result.cols, result.rows) > 1; shrink /= 2) {
    const cv::Size half = result.size() / 2;
    cv::Mat smaller;
    cv::resize(result(cv::Rect({}, half * 2)), smaller, half, 0, 0, cv::INTER_AREA);
    result = smaller;
  }
  return result.data == picture.data ? picture.clone() : result;
}

float change_between(const cv::Mat& before, const cv::Mat& now) {
  cv::Mat difference;
  cv::absdiff(before, now, difference);
  return static_cast<float>(cv::norm(shrunk(difference, change_block), cv::NORM_INF));
}

/// With room for a limb that sticks out, and for the patch round a corner.
cv::Rect kept_clear(const Box& box, int shrink) {
  const float margin = 0.1F * std::max(box.width, box.height) / shrink + flow_window / 2.0F;
  return cv::Rect2f(box.x / shrink - margin, box.y / shrink - margin, box.width / shrink + 2 * margin,
                    box.height / shrink + 2 * margin);
}

}  // namespace

struct CameraWatch::Parts {
  int shrink = 1;
  std::optional<Background> background;
  FramePool downloads;
  cv::Mat last;
};

CameraWatch::CameraWatch(const SourceInfo& source, const Measuring& measuring) : parts_(std::make_unique<Parts>()) {
  parts_->shrink = shrink_for(source);
  if (measuring.moving_camera) parts_->background.emplace(Optics(measuring.lens, source.pixel_aspect), parts_->shrink);
}

CameraWatch::~CameraWatch() = default;

CameraFrame CameraWatch::see(const Frame& frame, std::span<const NamedTrack> tracks) {
  auto& [shrink, background, downloads, last] = *parts_;
  const Frame on_host = downloads.on_host(frame);
  cv::Mat grey = shrunk(plane_mat(on_host.image, 0), shrink);
  if (grey.channels() == 3) cv::cvtColor(grey, grey, cv::COLOR_BGR2GRAY);

  CameraFrame camera;
  if (background) {
    Glimpse glimpse{static_cast<int>(frame.index), grey, {}};
    for (const NamedTrack& track : tracks) {
      if (track.state != TrackState::lost) glimpse.targets.push_back(kept_clear(track.box, shrink));
    }
    camera = background->locate(std::move(glimpse));
  }
  if (!last.empty()) camera.change = change_between(last, grey);
  last = grey;
  return camera;
}

}  // namespace saccade::measure
