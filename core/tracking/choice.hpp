#pragma once

#include "core/tracking/confidence.hpp"
#include "core/tracking/neighbours.hpp"
#include "core/tracking/palette.hpp"

namespace saccade::tracking {

/// Takes the best sighting of a lost target. Any other stays with the nearby one unless a find is clearly better.
struct ChooseSighting {
  static constexpr const char* name = "choose";
  static constexpr int parts = 1;
  static constexpr int threads = 576;
  using Scratch = PaletteCounts;

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    TargetState& state = job.target.state;
    for (int look = state.nearby_look(); look < look_count; ++look) {
      if (!state.looks[look].active) continue;
      Sighting& sighting = state.looks[look].sighting;
      const float likeness = likeness_at(team, job, sighting.pose, scratch);
      team.once([&] { sighting.likeness = likeness; });
    }
    team.once([&] { decide(job, state); });
  }

 private:
  SACCADE_HD static void decide(const Job& job, TargetState& state) {
    const int nearby = state.nearby_look();
    const Sighting& near = state.looks[nearby].sighting;
    const auto excess = [&](const Sighting& sighting) {
      return stranger_quality(state, sighting) - evidence_bar(state, sighting.pose);
    };
    const bool lost = state.track.state == TrackState::lost;
    const float least_quality = recipe::accept_margin * stranger_quality(state, near);
    float best = lost ? excess(near) : recipe::resume_evidence;
    state.found_look = nearby;
    for (int look = guessed_look; look < look_count; ++look) {
      const Sighting& sighting = state.looks[look].sighting;
      if (!state.looks[look].active || held_by_another(job, sighting.pose)) continue;
      if (excess(sighting) <= best || stranger_quality(state, sighting) < least_quality) continue;
      best = excess(sighting);
      state.found_look = look;
    }
    state.found = state.looks[state.found_look].sighting;
  }
};

}  // namespace saccade::tracking
