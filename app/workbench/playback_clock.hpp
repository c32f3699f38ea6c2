#pragma once

#include "workbench/snapshot.hpp"

namespace saccade::workbench {

/// Says when each frame is due, by its own timestamp. A file drops no frame, so the clock gives way when playing
/// falls behind.
class PlaybackClock {
 public:
  /// A speed of 0 makes every frame due at once.
  void start(double time_s, double speed, Clock::time_point now) {
    origin_s_ = time_s;
    speed_ = speed;
    origin_ = now;
  }

  /// Zero if the frame is due, and it then counts as shown.
  Clock::duration wait_for(double time_s, Clock::time_point now) {
    if (speed_ == 0) return {};
    const std::chrono::duration<double> offset((time_s - origin_s_) / speed_);
    const Clock::time_point due = origin_ + std::chrono::duration_cast<Clock::duration>(offset);
    if (now > due + greatest_lag) start(time_s, speed_, now);
    return std::max(due - now, Clock::duration::zero());
  }

 private:
  static constexpr std::chrono::milliseconds greatest_lag{100};
  double origin_s_ = 0;
  double speed_ = 1;
  Clock::time_point origin_;
};

}  // namespace saccade::workbench
