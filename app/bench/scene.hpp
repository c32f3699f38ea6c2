#pragma once

#include <opencv2/core.hpp>
#include <saccade/track.hpp>
#include <vector>

#include "media/frame.hpp"

namespace saccade::bench {

/// A short NV12 film that plays forwards and backwards for ever. Textured targets swing over textured ground that
/// pans, under a plain sky that fills the top quarter. Every frame has sensor noise of its own.
class Scene {
 public:
  struct Options {
    cv::Size size{1920, 1080};  ///< Even, as is `target_size`.
    int targets = 1;
    cv::Size target_size{128, 128};
    bool targets_hidden = false;
    Storage storage = Storage::pageable;
  };

  static constexpr int distinct_frames = 12;
  /// The steps after which the film repeats.
  static constexpr int period = 2 * (distinct_frames - 1);

  explicit Scene(const Options& options);

  /// Which of the distinct frames is shown at a step.
  [[nodiscard]] static int frame_at(int step);

  [[nodiscard]] const Frame& frame(int step) const { return frames_[frame_at(step)]; }
  [[nodiscard]] const Image& image(int step) const { return frame(step).image; }
  [[nodiscard]] cv::Mat luma(int step) const;
  [[nodiscard]] cv::Mat bgr(int step) const;

  [[nodiscard]] int targets() const { return options_.targets; }
  [[nodiscard]] cv::Rect place(int target, int step) const;
  [[nodiscard]] Box box(int target, int step) const;

  /// Whether a box overlaps the target's by more than half of their union.
  [[nodiscard]] bool covers(const cv::Rect2f& found, int target, int step) const;

 private:
  Options options_;
  std::vector<Frame> frames_;
};

}  // namespace saccade::bench
