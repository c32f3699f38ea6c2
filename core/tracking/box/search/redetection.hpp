#pragma once

#include "core/tracking/box/decide/confidence.hpp"
#include "core/tracking/box/decide/neighbours.hpp"

// Searching the frame for a target that is lost or nearly so.
namespace saccade::tracking {

/// Below any window's score.
inline constexpr float no_score = -2;

/// Picks this frame's scale. If the frame then has too many windows, it picks a part: alternately the one round the
/// target's last place and one anywhere.
SACCADE_HD SearchPlan plan_search(const TargetState& state, int attempt, const Pyramid& pyramid) {
  const int turn = attempt % 8;
  const float octaves = turn % 2 == 0 ? 0
                                      : (turn < 4 ? parameters::search_octaves : 2 * parameters::search_octaves) *
                                            (turn % 4 == 1 ? -1.0F : 1.0F);
  SearchPlan plan{true, state.pose.scaled(exp2f(octaves), exp2f(octaves)), {}, 0, 0};
  const RandomWords random = state.random(0, 1);
  const bool nearby = (attempt + 1) % parameters::far_search_interval != 0;
  const auto cover = [&](int side, float extent, float place, std::uint32_t word, int most, float& corner) {
    const float spacing = extent / thumbnail_side;
    const float needed = static_cast<float>(side) / spacing + 1;
    const int count = static_cast<int>(lesser(needed, static_cast<float>(most)));
    const float span = static_cast<float>(count - 1) * spacing;
    const float middle = nearby ? place : uniform(word) * static_cast<float>(side);
    corner = clamp(middle - span / 2, 0.0F, greater(static_cast<float>(side) - span, 0.0F));
    return count;
  };
  plan.columns =
      cover(pyramid.width, plan.target.width, state.pose.centre.x, random.a, SearchResults::max_columns, plan.corner.x);
  plan.rows =
      cover(pyramid.height, plan.target.height, state.pose.centre.y, random.b, SearchResults::max_rows, plan.corner.y);
  return plan;
}

SACCADE_HD Pose search_window(const SearchPlan& plan, int column, int row) {
  const Vec2 offset{static_cast<float>(column) * plan.target.width, static_cast<float>(row) * plan.target.height};
  return {plan.corner + offset * (1.0F / thumbnail_side), plan.target.width, plan.target.height, 0};
}

SACCADE_HD bool is_searched(const SearchPlan& plan, int block) {
  return block % SearchResults::block_columns * SearchResults::block_side < plan.columns &&
         block / SearchResults::block_columns * SearchResults::block_side < plan.rows;
}

/// The variance below which a window is not taken for the target. It is lenient on one frame in a few, for a target
/// that comes back dim or blurred.
SACCADE_HD float variance_threshold(const BoxTarget& target, const Tuning& tuning) {
  const ViewBank& bank = target.bank;
  float least = variance_of(bank.recent_thumbnail);
  for (int view = 0; view < bank.count; ++view) least = lesser(least, variance_of(bank.views[view].thumbnail));
  return least *
         (target.state.age % parameters::lenient_interval == 0 ? parameters::lenient_variance
                                                               : parameters::strict_variance) *
         tuning.prefilter;
}

/// Matches three thumbnails against the windows of one tile that pass the variance pre-filter, and keeps the best
/// window of each block.
struct SearchTile {
  static constexpr const char* name = "search";
  static constexpr int windows = 32;  ///< Along a tile's side.
  static constexpr int side = windows + thumbnail_side - 1;
  static constexpr int tile_columns = SearchResults::max_columns / windows;
  static constexpr int parts = tile_columns * (SearchResults::max_rows / windows);
  static constexpr int threads = 256;
  static constexpr int patterns = 3;

  struct Scratch {
    MatchTile<side> tile;
    Integral<float, side> posterior;
    Template<thumbnail_side> pattern[patterns];
    float match[windows * windows];
    float score[windows * windows];
    std::uint16_t kept[windows * windows];
    std::uint32_t kept_count;
  };

  static constexpr bool seldom = true;
  SACCADE_HD static bool has_work(const Job& job) { return reaches(job.target.found.weighing.search, job.part); }

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    search<false>(team, job, job.target.found.weighing.search, scratch);
  }

  SACCADE_HD static bool reaches(const SearchPlan& plan, int tile) {
    return plan.active && tile % tile_columns * windows < plan.columns && tile / tile_columns * windows < plan.rows;
  }

  /// A distractor scan leaves out the target's own place, and matches only its latest appearance.
  template <bool distractor_scan, class Team>
  SACCADE_HD static void search(Team& team, const Job& job, const SearchPlan& plan, Scratch& scratch) {
    const int left = job.part % tile_columns * windows;
    const int top = job.part / tile_columns * windows;
    load(team, job, plan, left, top, scratch);
    prefilter<distractor_scan>(team, job, plan, left, top, scratch);
    team.for_each_in_turn(static_cast<int>(scratch.kept_count), [&](int index) {
      const int window = scratch.kept[index];
      const int x = window % windows;
      const int y = window / windows;
      float match = -1;
      for (int pattern = 0; pattern < (distractor_scan ? 1 : patterns); ++pattern)
        match = greater(match, scratch.tile.template match<Team>(x, y, scratch.pattern[pattern]));
      const float box = scratch.posterior.sum(x, y, thumbnail_side, thumbnail_side);
      const float core = scratch.posterior.sum(x + 2, y + 2, thumbnail_side - 4, thumbnail_side - 4);
      scratch.match[window] = match;
      scratch.score[window] =
          match + parameters::search_colour *
                      mix(box / square(thumbnail_side), core / square(thumbnail_side - 4), parameters::search_core);
    });
    keep_best(team, scratch, left, top, job.target.search);
  }

 private:
  template <class Team>
  SACCADE_HD static void load(Team& team, const Job& job, const SearchPlan& plan, int left, int top, Scratch& scratch) {
    const ViewBank& bank = job.target.bank;
    const Pose first = search_window(plan, left, top);
    const Pose area =
        first.at(mix(first.centre, search_window(plan, left + windows - 1, top + windows - 1).centre, 0.5F))
            .scaled(static_cast<float>(side) / thumbnail_side, static_cast<float>(side) / thumbnail_side);
    const auto sampler = Sampler::over(team, job.workspace.pyramid, area, side);
    team.for_grid(side, side, [&](int x, int y) {
      const Pixel colour = sampler(x, y).colour;
      scratch.tile.set(x, y, static_cast<std::uint8_t>(grey_of(colour)));
      scratch.posterior.set(x, y, job.target.colours.posterior(colour));
    });
    team.for_each_in_turn(patterns, [&](int index) {
      const int later_view = bank.count > 1 ? 1 + job.target.state.age % (bank.count - 1) : 0;
      scratch.pattern[index] = index == 0 ? bank.recent_thumbnail : bank.views[index == 1 ? 0 : later_view].thumbnail;
      if (index == 0) scratch.kept_count = 0;
    });
    scratch.tile.finish(team);
    integrate(team, &scratch.posterior, 1);
  }

  /// Lists the windows that pass, so that no thread of the matcher idles on a rejected one.
  template <bool distractor_scan, class Team>
  SACCADE_HD static void prefilter(Team& team, const Job& job, const SearchPlan& plan, int left, int top,
                                   Scratch& scratch) {
    const float threshold = variance_threshold(job.target, job.workspace.tuning);
    team.for_each_in_turn(windows * windows, [&](int window) {
      const int x = window % windows;
      const int y = window / windows;
      scratch.score[window] = no_score;
      if (left + x >= plan.columns || top + y >= plan.rows) return;
      if (distractor_scan && covers(job.target.state.pose.scaled(2, 2), search_window(plan, left + x, top + y).centre))
        return;
      const bool kept = variance_of<thumbnail_side>(scratch.tile.sums(x, y, thumbnail_side)) >= threshold;
      if (!distractor_scan) job.target.search.kept[(top + y) * plan.columns + left + x] = kept ? 1 : 0;
      if (kept) scratch.kept[Team::add(scratch.kept_count, 1)] = static_cast<std::uint16_t>(window);
    });
  }

  template <class Team>
  SACCADE_HD static void keep_best(Team& team, const Scratch& scratch, int left, int top, SearchResults& results) {
    constexpr int block = SearchResults::block_side;
    for (int first_y = 0; first_y < windows; first_y += block) {
      for (int first_x = 0; first_x < windows; first_x += block) {
        const auto window_of = [&](int index) { return (first_y + index / block) * windows + first_x + index % block; };
        const Best best = team.best(block * block, [&](int index) { return scratch.score[window_of(index)]; });
        team.once([&] {
          const int window = window_of(best.index);
          results.finds[(top + first_y) / block * SearchResults::block_columns + (left + first_x) / block] = {
              best.value, best.value > no_score ? scratch.match[window] : 0, left + window % windows,
              top + window / windows};
        });
      }
    }
  }
};

/// Opens a search window at each of the best finds that lie apart from each other and from other targets and
/// distractors.
struct PickCandidates {
  static constexpr const char* name = "pick candidates";
  static constexpr int parts = 1;
  static constexpr int threads = SearchResults::blocks;

  struct Scratch {
    float score[SearchResults::blocks];
  };

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    FrameResults& found = job.target.found;
    const SearchPlan& plan = found.weighing.search;
    if (!plan.active) return;
    const Find* finds = job.target.search.finds;
    team.for_each_in_turn(SearchResults::blocks, [&](int block) {
      const Find& find = finds[block];
      const Pose place = search_window(plan, find.column, find.row);
      const bool free = is_searched(plan, block) && !held_by_another(job, place, find.match);
      scratch.score[block] = free ? find.score : no_score;
    });
    for (int index = first_candidate; index < window_count; ++index) {
      const Best best = team.best(SearchResults::blocks, [&](int block) { return scratch.score[block]; });
      if (best.value <= no_score) return;
      const Find chosen = finds[best.index];
      team.for_each_in_turn(SearchResults::blocks, [&](int block) {
        const int across = finds[block].column - chosen.column;
        const int down = finds[block].row - chosen.row;
        if (greater(across * across, down * down) < thumbnail_side * thumbnail_side) scratch.score[block] = no_score;
        if (block != best.index) return;
        const Pose pose = plan.target.at(search_window(plan, chosen.column, chosen.row).centre);
        found.search_windows[index] = {true, pose, {pose, 0, 0, 0, chosen.match * parameters::thumbnail_worth, 0, 0}};
      });
    }
  }
};

}  // namespace saccade::tracking
