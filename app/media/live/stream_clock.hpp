#pragma once

#include <algorithm>
#include <optional>

namespace saccade {

/// Times the frames of a live stream by its timestamps, and by the wall clock wherever those are missing or jump.
class StreamClock {
 public:
  /// The time of the next frame, from 0 on and always later than the one before.
  double place(std::optional<double> stamp_s, double wall_s) {
    constexpr double least_step_s = 0.001;
    constexpr double longest_lead_s = 10;
    const double waited_s = wall_s_ ? std::max(least_step_s, wall_s - *wall_s_) : 0;
    const double step_s = stamp_s && shift_s_ ? *stamp_s + *shift_s_ - time_s_ : 0;
    time_s_ += step_s > 0 && step_s < waited_s + longest_lead_s ? step_s : waited_s;
    shift_s_ = stamp_s ? std::optional(time_s_ - *stamp_s) : std::nullopt;
    wall_s_ = wall_s;
    return time_s_;
  }

  /// The next timestamp has nothing to do with the last, as on a new connection.
  void forget_stamps() { shift_s_.reset(); }

  /// The last frame's time less its timestamp, if it had one.
  [[nodiscard]] std::optional<double> shift_s() const { return shift_s_; }

 private:
  double time_s_ = 0;
  std::optional<double> wall_s_;
  std::optional<double> shift_s_;
};

}  // namespace saccade
