#pragma once

#include "core/tracking/decide/confidence.hpp"
#include "core/tracking/decide/neighbours.hpp"

// Searching the frame for a target that is lost or nearly so.
namespace saccade::tracking {

/// Below any window's score.
inline constexpr float no_score = -2;

/// Picks this frame's scale. If the frame then has too many windows, it picks a part: alternately the one round the
/// target's last place and one anywhere.
SACCADE_HD SearchPlan plan_search(const TargetState& state, const Pyramid& pyramid) {
  const int attempt = state.standing.weak_frames;
  const int turn = attempt % 8;
  const float octaves =
      turn % 2 == 0 ? 0
                    : (turn < 4 ? recipe::search_octaves : 2 * recipe::search_octaves) * (turn % 4 == 1 ? -1.0F : 1.0F);
  SearchPlan plan{true, state.pose.scaled(exp2f(octaves), exp2f(octaves)), {}, 0, 0};
  const RandomWords random = state.random(0, 1);
  const bool nearby = (attempt + 1) % recipe::far_search_interval != 0;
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

/// The variance below which a window cannot be the target.
SACCADE_HD float variance_threshold(const ViewBank& bank, const Tuning& tuning) {
  float least = variance_of(bank.recent_thumbnail);
  for (int view = 0; view < bank.count; ++view) least = lesser(least, variance_of(bank.views[view].thumbnail));
  return least * recipe::variance_share * tuning.prefilter;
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
  SACCADE_HD static bool has_work(const Job& job) {
    const SearchPlan& plan = job.target.found.weighing.search;
    return plan.active && job.part % tile_columns * windows < plan.columns &&
           job.part / tile_columns * windows < plan.rows;
  }

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    const TargetState& state = job.target.state;
    const int left = job.part % tile_columns * windows;
    const int top = job.part / tile_columns * windows;
    load(team, job, left, top, scratch);
    prefilter(team, job, left, top, scratch);
    const float colour_weight = recipe::search_colour + recipe::search_trusted_colour * state.colour_trust();
    team.for_each_in_turn(static_cast<int>(scratch.kept_count), [&](int index) {
      const int window = scratch.kept[index];
      const int x = window % windows;
      const int y = window / windows;
      float match = -1;
      for (const auto& pattern : scratch.pattern)
        match = greater(match, scratch.tile.template match<Team>(x, y, pattern));
      const float box = scratch.posterior.sum(x, y, thumbnail_side, thumbnail_side);
      const float core = scratch.posterior.sum(x + 2, y + 2, thumbnail_side - 4, thumbnail_side - 4);
      const float colour = box / square(thumbnail_side) +
                           recipe::search_ring * (core / square(thumbnail_side - 4) - box / square(thumbnail_side)) *
                               recipe::search_ring_gain;
      scratch.match[window] = match;
      scratch.score[window] = match + colour_weight * colour;
    });
    keep_best(team, scratch, left, top, job.target.search);
  }

 private:
  template <class Team>
  SACCADE_HD static void load(Team& team, const Job& job, int left, int top, Scratch& scratch) {
    const ViewBank& bank = job.target.bank;
    const SearchPlan& plan = job.target.found.weighing.search;
    const Pose first = search_window(plan, left, top);
    const Pose area =
        first.at(mix(first.centre, search_window(plan, left + windows - 1, top + windows - 1).centre, 0.5F))
            .scaled(static_cast<float>(side) / thumbnail_side, static_cast<float>(side) / thumbnail_side);
    const auto sampler = Sampler::over(team, job.workspace.pyramid, area, side);
    team.for_grid(side, side, [&](int x, int y) {
      const Pixel colour = sampler(x, y).colour;
      scratch.tile.set(x, y, static_cast<std::uint8_t>(grey_of(colour)));
      scratch.posterior.set(x, y, job.target.colours.posterior[ColourModel::bin_of(colour)]);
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
  template <class Team>
  SACCADE_HD static void prefilter(Team& team, const Job& job, int left, int top, Scratch& scratch) {
    const SearchPlan& plan = job.target.found.weighing.search;
    const float threshold = variance_threshold(job.target.bank, job.workspace.tuning);
    team.for_each_in_turn(windows * windows, [&](int window) {
      const int x = window % windows;
      const int y = window / windows;
      scratch.score[window] = no_score;
      if (left + x >= plan.columns || top + y >= plan.rows) return;
      const bool kept = variance_of<thumbnail_side>(scratch.tile.sums(x, y, thumbnail_side)) >= threshold;
      job.target.search.kept[(top + y) * plan.columns + left + x] = kept ? 1 : 0;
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

/// Opens a look at each of the best finds that lie apart from each other and from other targets.
struct PickCandidates {
  static constexpr const char* name = "pick candidates";
  static constexpr int parts = 1;
  static constexpr int threads = SearchResults::blocks;

  struct Scratch {
    float score[SearchResults::blocks];
  };

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    const TargetState& state = job.target.state;
    Findings& found = job.target.found;
    const SearchPlan& plan = found.weighing.search;
    if (!plan.active) return;
    const Find* finds = job.target.search.finds;
    team.for_each_in_turn(SearchResults::blocks, [&](int block) {
      const bool searched = block % SearchResults::block_columns * SearchResults::block_side < plan.columns &&
                            block / SearchResults::block_columns * SearchResults::block_side < plan.rows;
      const Find& find = finds[block];
      const Pose place = search_window(plan, find.column, find.row);
      // The last guess has a look of its own, at its own scale.
      const Look& guess = found.looks[guessed_look];
      const bool covered = guess.active &&
                           length(place.centre - guess.pose.centre) < recipe::same_guess_distance * place.size() &&
                           fabsf(place.size() / guess.pose.size() - 1) < recipe::same_guess_resize;
      scratch.score[block] = searched && !covered && !held_by_another(job, place)
                                 ? find.score - recipe::search_distance * lesser(remoteness(state, place.centre), 1.0F)
                                 : no_score;
    });
    for (int look = first_candidate; look < look_count; ++look) {
      const Best best = team.best(SearchResults::blocks, [&](int block) { return scratch.score[block]; });
      if (best.value <= no_score) return;
      const Find chosen = finds[best.index];
      team.for_each_in_turn(SearchResults::blocks, [&](int block) {
        const int across = finds[block].column - chosen.column;
        const int down = finds[block].row - chosen.row;
        if (greater(across * across, down * down) < thumbnail_side * thumbnail_side) scratch.score[block] = no_score;
        if (block != best.index) return;
        const Pose pose = plan.target.at(search_window(plan, chosen.column, chosen.row).centre);
        found.looks[look] = {true, pose, {pose, 0, 0, chosen.match * recipe::thumbnail_worth, 0}};
      });
    }
  }
};

}  // namespace saccade::tracking
