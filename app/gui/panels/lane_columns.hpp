#pragma once

#include <span>
#include <vector>

#include "document/document.hpp"
#include "gui/panels/time_axis.hpp"

namespace saccade::gui {

/// A target's rows as the timeline draws them. Each column of the screen shows the worst of its frames, so that one
/// lost frame in an hour can be seen.
class LaneColumns {
 public:
  struct Column {
    float left, right;
    TrackState state;
    float confidence;

    friend bool operator==(const Column&, const Column&) = default;
  };

  /// From left to right. While the axis stays, it reads only the rows that have changed since the last call.
  [[nodiscard]] std::span<const Column> of(const project::FrameMap<Observation>& rows, const TimeAxis& axis);

 private:
  project::FrameMap<Observation> rows_;
  TimeAxis axis_;
  std::vector<Column> columns_;
};

}  // namespace saccade::gui
