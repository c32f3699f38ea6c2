#pragma once

#include <optional>

#include "core/segmentation/measurement.hpp"
#include "core/tracking/track_status.hpp"

namespace saccade::segmentation {

/// Makes one track of what the two trackers say. Its confidence feeds the fast tracker's kind of state machine.
class Arbiter {
 public:
  /// `drawn` is the measurement's box as the person would draw it.
  [[nodiscard]] Track seen(const Track& fast, const MaskMeasurement& measurement, const Box& drawn);

  /// A sure fast box stands in for a while, but not among other targets, since it is then often on one of them.
  /// A lost track's confidence says how much the fast tracker's guess looks like the target.
  [[nodiscard]] Track unseen(const Track& fast, bool crowded);

 private:
  Track with_state(Track track);

  tracking::TrackStatus status_{};
  int frames_unseen_ = 0;
  std::optional<tracking::Vec2> steady_size_;
};

}  // namespace saccade::segmentation
