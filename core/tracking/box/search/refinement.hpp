#pragma once

#include "core/tracking/box/search/alignment.hpp"
#include "core/tracking/job.hpp"

// Aligning a candidate with the stored views: an SSD search over whole samples, then Gauss-Newton steps on the pose.
namespace saccade::tracking {

struct Refine {
  static constexpr const char* name = "refine";
  static constexpr int parts = 1;
  static constexpr int threads = 352;
  static constexpr int side = view_side + 2 * refinement_reach;
  static constexpr int shifts = refinement_shifts * refinement_shifts;

  struct Scratch {
    MatchTile<side> tile;
    float match[ViewBank::capacity * shifts];
  };

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    FrameResults& found = job.target.found;
    ViewBank& bank = job.target.bank;
    const Pose sighted = found.choice.candidate.pose;
    const auto sampler = Sampler::over(team, job.workspace.pyramid, sighted, view_side, refinement_reach);
    team.for_grid(side, side, [&](int x, int y) {
      scratch.tile.set(x, y, to_byte(sampler(x - refinement_reach, y - refinement_reach).grey));
    });
    scratch.tile.finish(team);
    team.for_each_in_turn(bank.count * shifts, [&](int index) {
      const int shift = index % shifts;
      scratch.match[index] = scratch.tile.template match<Team>(shift % refinement_shifts, shift / refinement_shifts,
                                                               bank.views[index / shifts].picture);
    });
    // The first view alone cannot have drifted, so it is preferred while it matches well.
    const Best best = team.best(bank.count * shifts, [&](int index) {
      return scratch.match[index] +
             (index < shifts && scratch.match[index] > parameters::weak_match ? parameters::first_view_bonus : 0);
    });
    const int view = best.index / shifts;
    team.for_each(shifts, [&](int shift) { bank.surface[shift] = 2 - 2 * scratch.match[view * shifts + shift]; });

    const int x = best.index % refinement_shifts - refinement_reach;
    const int y = best.index % shifts / refinement_shifts - refinement_reach;
    const float match = scratch.match[best.index];
    Pose refined = sighted;
    float trust = 0;
    if (match > parameters::weak_match - parameters::alignment_gain &&
        greater(x * x, y * y) <= parameters::alignment_reach * parameters::alignment_reach &&
        !job.workspace.ablation.no_refinement) {
      refined.centre = sighted.point(Vec2{static_cast<float>(x), static_cast<float>(y)} * (1.0F / view_side));
      float aligned_match = 0;
      for (int step = 0; step < parameters::alignment_steps; ++step)
        aligned_match = align(team, job.workspace.pyramid, bank.views[view], refined);
      trust = ramp(aligned_match, parameters::weak_match, parameters::firm_match);
    }
    team.once([&] { found.refinement = {refined, trust, match, view}; });
  }
};

}  // namespace saccade::tracking
