#pragma once

#include "core/tracking/box/search/redetection.hpp"

// Searching the frame for distractors while the target is known to be elsewhere.
namespace saccade::tracking {

/// On the first frame all that a search covers; later one of its tiles on every other frame.
SACCADE_HD SearchPlan plan_distractor_scan(const TargetState& state, const Pyramid& pyramid) {
  SearchPlan plan = plan_search(state, 0, pyramid);
  plan.active = state.status.state == TrackState::tracking && state.shapes_turn();
  if (state.age == 0) return plan;
  constexpr int windows = SearchTile::windows;
  const int across = (plan.columns + windows - 1) / windows;
  const int tile = state.age / 2 % (across * ((plan.rows + windows - 1) / windows));
  const int left = tile % across * windows;
  const int top = tile / across * windows;
  return {plan.active, plan.target, search_window(plan, left, top).centre, lesser(windows, plan.columns - left),
          lesser(windows, plan.rows - top)};
}

template <int tiles>
struct ScanForDistractors {
  static constexpr const char* name = "distractor scan";
  static constexpr int parts = tiles;
  static constexpr int threads = SearchTile::threads;
  using Scratch = SearchTile::Scratch;

  SACCADE_HD static bool has_work(const Job& job) {
    return SearchTile::reaches(plan_distractor_scan(job.target.state, job.workspace.pyramid), job.part);
  }

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    SearchTile::search<true>(team, job, plan_distractor_scan(job.target.state, job.workspace.pyramid), scratch);
  }
};

/// Starts to follow the distractor scan's best finds, in place of distractors that are less like.
struct NoteDistractors {
  static constexpr const char* name = "note distractors";
  static constexpr int parts = 1;
  static constexpr int threads = SearchResults::blocks;
  struct Scratch {};

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch&) {
    BoxTarget& target = job.target;
    const TargetState& state = target.state;
    const SearchPlan plan = plan_distractor_scan(state, job.workspace.pyramid);
    if (!plan.active) return;
    team.for_each_in_turn(Distractor::capacity, [&](int index) {
      // One on the target has jumped onto it, if it moves alike or if the target itself has just jumped there.
      Distractor& other = target.distractors[index];
      const float size = state.pose.size();
      const float surprise = length(state.pose.centre - target.found.search_windows[predicted_window].pose.centre);
      if (length(other.pose.centre - state.pose.centre) < parameters::claim_radius * size &&
          (length(other.velocity - state.velocity) < parameters::alike_together * size ||
           surprise > parameters::claim_advantage * size))
        other.life = 0;
    });
    for (int turn = 0; turn < (state.age == 0 ? Distractor::capacity : 1); ++turn) {
      const auto place_of = [&](int block) {
        return search_window(plan, target.search.finds[block].column, target.search.finds[block].row).centre;
      };
      const Best best = team.best(SearchResults::blocks, [&](int block) {
        return is_searched(plan, block) && !is_noted(target, place_of(block)) ? target.search.finds[block].score
                                                                              : no_score;
      });
      if (best.value > parameters::alike_score) note(team, job, place_of(best.index), best.value);
    }
  }

 private:
  SACCADE_HD static bool is_noted(const BoxTarget& target, Vec2 place) {
    bool is = false;
    for (const Distractor& other : target.distractors) is |= other.life > 0 && covers(other.pose, place);
    return is;
  }

  template <class Team>
  SACCADE_HD static void note(Team& team, const Job& job, Vec2 place, float score) {
    const auto worth = [](const Distractor& other) { return other.life > 0 ? other.score : no_score; };
    Distractor* weakest = job.target.distractors;
    for (Distractor& other : job.target.distractors) weakest = worth(other) < worth(*weakest) ? &other : weakest;
    if (worth(*weakest) >= score) return;
    const Pose pose{place, job.target.state.pose.width, job.target.state.pose.height, 0};
    const auto sampler = Sampler::over(team, job.workspace.pyramid, pose, thumbnail_side);
    fill_template(team, weakest->thumbnail, [&](int x, int y) { return sampler(x, y).grey; });
    team.once([&] {
      weakest->pose = pose;
      weakest->velocity = job.target.background.drift;
      weakest->score = score;
      weakest->match = 1;
      weakest->life = 1;
    });
  }
};

}  // namespace saccade::tracking
