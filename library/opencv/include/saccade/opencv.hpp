#pragma once

// All of the adapter is in this header, so that it fits whichever OpenCV the application is built with.

#include <opencv2/core/cuda.hpp>
#include <opencv2/video/tracking.hpp>
#include <optional>
#include <saccade/primitive_types.hpp>
#include <saccade/tracker.hpp>

namespace saccade::opencv {

/// A view of a CV_8UC1 or CV_8UC3 (BGR) cv::Mat or cv::cuda::GpuMat. Throws InputError on any other type.
template <class Matrix>
[[nodiscard]] Image image_of(const Matrix& matrix) {
  if (matrix.empty() || (matrix.type() != CV_8UC1 && matrix.type() != CV_8UC3)) {
    throw InputError("the image is empty, or neither CV_8UC1 nor CV_8UC3");
  }
  return {.width = matrix.cols,
          .height = matrix.rows,
          .format = matrix.channels() == 1 ? PixelFormat::grey : PixelFormat::bgr,
          .planes = {{{matrix.data, static_cast<std::ptrdiff_t>(matrix.step)}}},
          .memory = std::is_same_v<Matrix, cv::cuda::GpuMat> ? Memory::device : Memory::host};
}

/// A view of a one-channel cv::Mat or cv::cuda::GpuMat, for Primitives. The sums of `integral` are CV_32S, to be
/// viewed as std::uint32_t, and those of `sqrIntegral` are double. Throws InputError if the type does not fit.
template <class T, class Matrix>
[[nodiscard]] Grid<T> grid_of(const Matrix& matrix) {
  using Value = std::remove_const_t<T>;
  using Stored = std::conditional_t<std::is_same_v<Value, std::uint32_t>, int, Value>;
  if (matrix.type() != cv::traits::Type<Stored>::value) throw InputError("the matrix has another type than the grid");
  return {reinterpret_cast<T*>(matrix.data), matrix.cols, matrix.rows, static_cast<std::ptrdiff_t>(matrix.step),
          std::is_same_v<Matrix, cv::cuda::GpuMat> ? Memory::device : Memory::host};
}

/// Follows one target, in place of cv::TrackerCSRT. A cv::cuda::GpuMat is copied within the GPU, after the work that is
/// queued on the default stream.
class Tracker final : public cv::Tracker {
 public:
  explicit Tracker(const Settings& settings = {}) : tracker_(settings) {}

  [[nodiscard]] static cv::Ptr<Tracker> create(const Settings& settings = {}) { return cv::makePtr<Tracker>(settings); }

  /// May be called again, to start afresh.
  void init(cv::InputArray image, const cv::Rect& box) override {
    const cv::Rect2f place = box;
    const Box first{place.x, place.y, place.width, place.height};
    with_view(image, [&](const Image& view) {
      if (track_) tracker_.correct(track_->id, view, first);
      track_ = {track_ ? track_->id : tracker_.add(view, first), first, 1};
    });
  }

  /// While the target is lost, returns false and leaves `box` alone. Keep calling: it is found again when it returns.
  bool update(cv::InputArray image, cv::Rect& box) override {
    require_init();
    with_view(image, [&](const Image& view) { track_ = tracker_.update(view).front(); });
    if (track_->state == TrackState::lost) return false;
    box = cv::Rect2f(track_->box.x, track_->box.y, track_->box.width, track_->box.height);
    return true;
  }

  /// The last result in full: the box with its fractions, the confidence and the state.
  [[nodiscard]] const Track& track() const {
    require_init();
    return *track_;
  }

 private:
  void require_init() const {
    if (!track_) throw InputError("the tracker has no target: call init first");
  }

  /// The view of a cv::UMat lasts only as long as the cv::Mat that maps it.
  template <class Use>
  static void with_view(cv::InputArray image, const Use& use) {
    image.isGpuMat() ? use(image_of(image.getGpuMat())) : use(image_of(image.getMat()));
  }

  saccade::Tracker tracker_;
  std::optional<Track> track_;
};

}  // namespace saccade::opencv
