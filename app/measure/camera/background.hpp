#pragma once

#include <span>

#include "document/camera_frame.hpp"
#include "measure/camera/flow.hpp"
#include "measure/optics.hpp"

namespace saccade::measure {

/// A frame, made small and grey.
struct Glimpse {
  int frame = 0;
  cv::Mat grey;
  std::vector<cv::Rect> targets;
};

/// Finds the camera's pose by matching each frame's background with that of a key frame. It goes back to the oldest key
/// that is in view, so errors add up only over new ground.
class Background {
 public:
  /// A glimpse's pixel spans `shrink` of the source's. Throws Error if the plugin is missing.
  Background(Optics optics, int shrink);

  /// Takes frames in order, and fills in all but `change`.
  [[nodiscard]] CameraFrame locate(Glimpse glimpse);

 private:
  struct Key {
    int frame = 0;
    int anchor = 0;
    cv::Mat grey;
    cv::Matx33d pose;
    std::vector<cv::Point2f> corners{};
    std::vector<Spot> ideal{};  ///< Of each corner.
    FlowPyramid pyramid{};      ///< Kept only while it is in use.
    int most_agreed = 0;
    int next_try = 0;  ///< The frame before which going back to it is not tried again.
  };

  struct Match {
    cv::Matx33d pose;
    int agreed = 0;  ///< How many corners bear it out.
    bool firm = false;
  };

  [[nodiscard]] Spot ideal_of(cv::Point2f point) const;
  [[nodiscard]] std::optional<cv::Point2f> point_of(Spot ideal) const;
  [[nodiscard]] bool serves(const Key& key, const cv::Matx33d& pose, double least_overlap) const;
  [[nodiscard]] std::optional<Match> match(Key& key, const cv::Matx33d& guess, const Glimpse& glimpse) const;
  void go_back(std::optional<Match>& found, const Glimpse& glimpse);
  void add_key(const Glimpse& glimpse, const cv::Matx33d& pose, int anchor);
  void use(std::size_t key);

  const Flow* flow_;
  Optics optics_;
  int shrink_;
  std::vector<Key> keys_;  ///< The oldest first.
  std::size_t current_ = 0;
  Glimpse last_;
  FlowPyramid pyramid_;
  cv::Matx33d pose_ = cv::Matx33d::eye();
  cv::Matx33d step_ = cv::Matx33d::eye();
  cv::Matx33d slack_ = cv::Matx33d::eye();  ///< What is left of a correction. All at once, it would read as speed.
};

}  // namespace saccade::measure
