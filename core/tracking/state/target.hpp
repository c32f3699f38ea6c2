#pragma once

#include "core/tracking/state/findings.hpp"
#include "core/tracking/state/target_state.hpp"

namespace saccade::tracking {

/// Everything that is kept for one target but its particles, as plain data without pointers.
struct Target {
  // These last.
  TargetState state;
  CorrelationFilter filter;
  ColourModel colours;
  Palette palette;
  ShapeFilter shapes[shape_axes];
  ViewBank bank;
  Template<overview_side> overview;  ///< Of the last frame.

  // These belong to one frame.
  Findings found;
  Window windows[look_count];
  SearchResults search;

  [[nodiscard]] SACCADE_HD bool learns() const { return found.lesson.weight > 0; }

  /// The rate for a model in this frame. The first frame is taken whole.
  [[nodiscard]] SACCADE_HD float rate(float base) const {
    return state.age == 0 ? 1 : lesser(base * found.lesson.weight, 1.0F);
  }

  /// The same for a slow mean, which starts as the plain mean of the first frames.
  [[nodiscard]] SACCADE_HD float lasting_rate(float base) const {
    return rate(greater(base, recipe::lasting_start / static_cast<float>(state.updates + recipe::first_frame_worth)));
  }

  /// Where a point of the frame lies in the maps of a look's window.
  [[nodiscard]] SACCADE_HD MapProjection projection(int look) const {
    const Pose area = state.window_round(found.looks[look].pose);
    return {area.centre, direction(-area.angle), {map_side / area.width, map_side / area.height}};
  }
};

}  // namespace saccade::tracking
