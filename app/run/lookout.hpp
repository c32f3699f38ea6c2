#pragma once

#include <future>

#include "core/detection/detector.hpp"
#include "library/pipeline.hpp"

namespace saccade::project {

/// Runs a detector on a thread of its own: ahead of the tracking on a file, and behind it on a live source.
class Lookout {
 public:
  Lookout(std::unique_ptr<detection::Detector> detector, const Settings& settings)
      : detector_(std::move(detector)), settings_(settings) {}

  /// Starts on a frame that detect() will be asked for.
  void look_ahead(const Frame& frame);
  [[nodiscard]] std::vector<Detection> detect(const Frame& frame);

  /// For each frame of a live source, and it never waits. It returns the detections of an earlier frame once they have
  /// been tracked up to the present. Looks begin at least `every` frames apart.
  [[nodiscard]] std::optional<std::vector<Detection>> watch(const Frame& frame, int every);

 private:
  [[nodiscard]] std::vector<Detection> detect_and_catch_up(const Frame& frame);
  void keep(const Frame& frame);
  [[nodiscard]] std::vector<Frame> take_backlog();

  std::unique_ptr<detection::Detector> detector_;
  Settings settings_;
  std::optional<Pipeline> courier_;  ///< Carries late detections forwards.
  std::mutex backlog_mutex_;
  std::vector<Frame> backlog_;  ///< Some of the frames that have come since the look began.
  std::int64_t stride_ = 1;     ///< Between those.
  std::optional<std::int64_t> looked_at_;
  std::future<std::vector<Detection>> look_;  ///< Last, since its thread uses all the above.
};

}  // namespace saccade::project
