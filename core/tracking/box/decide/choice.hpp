#pragma once

#include "core/tracking/box/decide/confidence.hpp"
#include "core/tracking/box/decide/neighbours.hpp"
#include "core/tracking/box/models/palette.hpp"

namespace saccade::tracking {

/// Takes the best candidate of a lost target. Any other stays with the nearby one unless a find is clearly better.
struct ChooseCandidate {
  static constexpr const char* name = "choose";
  static constexpr int parts = 1;
  static constexpr int threads = 576;
  using Scratch = PaletteCounts;

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    FrameResults& found = job.target.found;
    for (int index = found.nearby_window(); index < window_count; ++index) {
      if (!found.search_windows[index].active) continue;
      Candidate& candidate = found.search_windows[index].candidate;
      const float likeness = likeness_at(team, job, candidate.pose, scratch);
      team.once([&] { candidate.likeness = likeness; });
    }
    team.once([&] { decide(job, job.target.state, found); });
  }

 private:
  SACCADE_HD static void decide(const Job& job, const TargetState& state, FrameResults& found) {
    const int nearby = found.nearby_window();
    const Candidate& near = found.search_windows[nearby].candidate;
    const auto excess = [&](const Candidate& candidate) {
      return quality_of(state, candidate) - evidence_bar(state, candidate.pose);
    };
    const bool lost = state.lost();
    const float least_quality = parameters::accept_margin * quality_of(state, near);
    float best = lost ? excess(near) : parameters::leap_evidence;
    found.choice.window_index = nearby;
    for (int index = guessed_window; index < window_count; ++index) {
      const Candidate& candidate = found.search_windows[index].candidate;
      const float match = index == guessed_window ? candidate.match : candidate.match / parameters::thumbnail_worth;
      if (!found.search_windows[index].active) continue;
      if (excess(candidate) <= best || quality_of(state, candidate) < least_quality) continue;
      if (held_by_another(job, candidate.pose, match)) continue;
      best = excess(candidate);
      found.choice.window_index = index;
    }
    found.choice.candidate = found.search_windows[found.choice.window_index].candidate;
  }
};

}  // namespace saccade::tracking
