#pragma once

#include "core/tracking/box/state/box_target.hpp"

namespace saccade::tracking {

/// Which windows a stage works on: the predicted one, the further search windows, or the one to learn from.
enum class Round : std::uint8_t { first, second, learning };

template <Round round>
struct RoundWindows {
  static constexpr int count = round == Round::second ? window_count - recentred_window : 1;

  /// Learning takes over the storage of the recentred search window, which leaves the predicted window for inspection.
  SACCADE_HD static int window_index(int index) {
    return round == Round::first ? predicted_window : recentred_window + index;
  }
  SACCADE_HD static bool active(const BoxTarget& target, int index) {
    return round == Round::learning
               ? target.learns() && target.state.filters_turn() && !target.found.lesson.reuses_window
               : target.found.search_windows[window_index(index)].active;
  }
  SACCADE_HD static Pose pose(const BoxTarget& target, int index) {
    return round == Round::learning ? target.state.pose : target.found.search_windows[window_index(index)].pose;
  }
};

}  // namespace saccade::tracking
