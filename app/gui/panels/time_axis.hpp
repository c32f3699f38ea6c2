#pragma once

#include <algorithm>
#include <cmath>

namespace saccade::gui {

/// The frames that the timeline spans. A `count` of 0 is all of them.
struct TimeWindow {
  double first = 0;
  double count = 0;

  friend bool operator==(const TimeWindow&, const TimeWindow&) = default;
};

/// Between frame numbers and places along the timeline. Each frame is a slot of equal width.
struct TimeAxis {
  float left = 0;
  float width = 1;
  TimeWindow window;  ///< Its count is never 0.

  /// Of the slot's left edge.
  [[nodiscard]] float x_of(double frame) const {
    return left + static_cast<float>((frame - window.first) / window.count * width);
  }
  [[nodiscard]] float middle_of(int frame) const { return x_of(frame + 0.5); }
  [[nodiscard]] double place_at(float x) const { return window.first + (x - left) / width * window.count; }
  [[nodiscard]] int first_frame() const { return static_cast<int>(window.first); }
  [[nodiscard]] int last_frame() const { return static_cast<int>(std::ceil(window.first + window.count)) - 1; }
  [[nodiscard]] int frame_at(float x) const {
    return std::clamp(static_cast<int>(std::floor(place_at(x))), first_frame(), last_frame());
  }

  friend bool operator==(const TimeAxis&, const TimeAxis&) = default;
};

}  // namespace saccade::gui
