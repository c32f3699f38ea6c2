#pragma once

#include "core/tracking/alignment.hpp"

// Aligning a sighting with the stored views: an SSD search over whole samples, then Gauss-Newton steps on the pose.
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
    TargetState& state = job.target.state;
    ViewBank& bank = job.target.bank;
    const Pose found = state.found.pose;
    const Sampler sampler(job.scene.pyramid, found, view_side, view_side);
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
      return scratch.match[index] + (index < shifts && scratch.match[index] > recipe::weak_match ? 0.1F : 0);
    });
    const int view = best.index / shifts;
    team.for_each(shifts, [&](int shift) { bank.surface[shift] = 2 - 2 * scratch.match[view * shifts + shift]; });

    const int x = best.index % refinement_shifts - refinement_reach;
    const int y = best.index % shifts / refinement_shifts - refinement_reach;
    const float match = scratch.match[best.index];
    Pose refined = found;
    float trust = 0;
    if (match > recipe::weak_match - 0.1F && greater(x * x, y * y) <= 4 && !job.scene.ablation.no_refinement) {
      refined.centre = found.point(Vec2{static_cast<float>(x), static_cast<float>(y)} * (1.0F / view_side));
      float aligned_match = 0;
      for (int step = 0; step < 3; ++step) aligned_match = align(team, job.scene.pyramid, bank.views[view], refined);
      trust = ramp(aligned_match, recipe::weak_match, recipe::firm_match);
    }
    team.once([&] {
      state.match = match;
      state.matched_view = view;
      state.refined = refined;
      state.refined_trust = trust;
    });
  }
};

/// Keeps the running thumbnail, and stores a view when the target is surely found but looks like none in the bank.
struct LearnViews {
  static constexpr const char* name = "learn views";
  static constexpr int parts = 1;
  static constexpr int threads = 256;
  struct Scratch {};

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch&) {
    const TargetState& state = job.target.state;
    ViewBank& bank = job.target.bank;
    if (!state.learns() || state.track.state != TrackState::tracking) return;
    const Sampler thumbnail(job.scene.pyramid, state.pose, thumbnail_side, thumbnail_side);
    const float rate = state.rate(recipe::thumbnail_rate);
    fill_template(team, bank.recent_thumbnail, [&](int x, int y) {
      float& mean = bank.mean_thumbnail[y * thumbnail_side + x];
      return mean = mix(mean, thumbnail(x, y).grey, rate);
    });
    team.once([&] { bank.views[state.matched_view].last_matched = state.age; });

    const bool novel =
        state.quality > recipe::view_quality && state.match < recipe::novel_view && state.age >= bank.last_added + 10;
    if (state.age > 0 && !novel) return;
    const int index = free_view(bank);
    View& view = bank.views[index];

    fill_template(team, view.thumbnail, [&](int x, int y) { return thumbnail(x, y).grey; });
    take_view(team, job.scene.pyramid, state.pose, view);
    team.for_each(view_side * view_side, [&](int at) { bank.pictures[index][at] = view.picture.grey[at]; });

    team.once([&] {
      bank.count = greater(bank.count, index + 1);
      bank.last_added = view.last_matched = state.age;
    });
  }

 private:
  SACCADE_HD static int free_view(const ViewBank& bank) {
    if (bank.count < ViewBank::capacity) return bank.count;
    int stalest = 1;
    for (int view = 2; view < bank.count; ++view) {
      if (bank.views[view].last_matched < bank.views[stalest].last_matched) stalest = view;
    }
    return stalest;
  }
};

}  // namespace saccade::tracking
