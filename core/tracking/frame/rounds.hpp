#pragma once

#include "core/tracking/state/target.hpp"

namespace saccade::tracking {

/// Which windows a stage works on: the predicted one, the further looks, or the one to learn from.
enum class Round : std::uint8_t { first, second, learning };

template <Round round>
struct RoundWindows {
  static constexpr int count = round == Round::second ? look_count - recentred_look : 1;

  /// Learning takes over the storage of the recentred look, which leaves the predicted window for inspection.
  SACCADE_HD static int look(int index) { return round == Round::first ? predicted_look : recentred_look + index; }
  SACCADE_HD static bool active(const Target& target, int index) {
    return round == Round::learning
               ? target.learns() && target.state.filters_turn() && !target.found.lesson.reuses_window
               : target.found.looks[look(index)].active;
  }
  SACCADE_HD static Pose pose(const Target& target, int index) {
    return round == Round::learning ? target.state.pose : target.found.looks[look(index)].pose;
  }
};

}  // namespace saccade::tracking
