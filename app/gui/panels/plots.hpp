#pragma once

#include "gui/panels/time_axis.hpp"

namespace saccade::gui {

inline constexpr float plots_height = 168;

/// The centre, speed and confidence of a target on one frame, in the document's unit or else in pixels.
struct Measurement {
  std::optional<double> x, y;   ///< Empty while it is lost.
  std::optional<double> speed;  ///< A second, since the frame before.
  std::optional<double> confidence;
};

[[nodiscard]] Measurement measure(const Snapshot& snapshot, const project::Target& target, int frame);

/// The selected target's measurements along the timeline's axis, with their names and values left of it.
void plots(const Ui& ui, Rect area, const TimeAxis& axis);

}  // namespace saccade::gui
