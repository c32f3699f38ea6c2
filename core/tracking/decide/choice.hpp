#pragma once

#include "core/tracking/decide/confidence.hpp"
#include "core/tracking/decide/neighbours.hpp"
#include "core/tracking/models/palette.hpp"

namespace saccade::tracking {

/// Takes the best sighting of a lost target. Any other stays with the nearby one unless a find is clearly better.
struct ChooseSighting {
  static constexpr const char* name = "choose";
  static constexpr int parts = 1;
  static constexpr int threads = 576;
  using Scratch = PaletteCounts;

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    Findings& found = job.target.found;
    for (int look = found.nearby_look(); look < look_count; ++look) {
      if (!found.looks[look].active) continue;
      Sighting& sighting = found.looks[look].sighting;
      const float likeness = likeness_at(team, job, sighting.pose, scratch);
      team.once([&] { sighting.likeness = likeness; });
    }
    team.once([&] { decide(job, job.target.state, found); });
  }

 private:
  SACCADE_HD static void decide(const Job& job, const TargetState& state, Findings& found) {
    const int nearby = found.nearby_look();
    const Sighting& near = found.looks[nearby].sighting;
    const auto excess = [&](const Sighting& sighting) {
      return quality_of(state, sighting) - evidence_bar(state, sighting.pose);
    };
    const bool lost = state.lost();
    const float least_quality = recipe::accept_margin * quality_of(state, near);
    float best = lost ? excess(near) : recipe::leap_evidence;
    found.choice.look = nearby;
    for (int look = guessed_look; look < look_count; ++look) {
      const Sighting& sighting = found.looks[look].sighting;
      const float match = look == guessed_look ? sighting.match : sighting.match / recipe::thumbnail_worth;
      if (!found.looks[look].active) continue;
      if (excess(sighting) <= best || quality_of(state, sighting) < least_quality) continue;
      if (held_by_another(job, sighting.pose, match)) continue;
      best = excess(sighting);
      found.choice.look = look;
    }
    found.choice.sighting = found.looks[found.choice.look].sighting;
  }
};

}  // namespace saccade::tracking
