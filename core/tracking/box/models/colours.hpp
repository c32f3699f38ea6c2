#pragma once

#include "core/tracking/job.hpp"

namespace saccade::tracking {

/// Counts the colours of the box into the foreground's histogram, and those of its surround into the background's.
struct LearnColours {
  static constexpr const char* name = "colours";
  static constexpr int parts = 1;
  static constexpr int threads = 256;
  static constexpr int side = 64;

  struct Scratch {
    std::uint16_t bin[side * side];
    float weight[side * side];  ///< Positive for the foreground, and negative for the background.
  };

  SACCADE_HD static bool has_work(const Job& job) { return job.target.learns(); }

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    const Sums<2> totals = sample(team, job, scratch);
    ColourModel& colours = job.target.colours;
    make_room(team, colours);
    // Returns the counts for a unit of weight.
    const auto fade = [&](float& unit, float base_rate, float total) {
      const float rate = job.target.rate(base_rate);
      unit = job.target.state.age == 0 ? first_unit : unit * (1 - lesser(rate, 0.5F));
      return (job.target.state.age == 0 ? 1 : lesser(rate, 0.5F)) / (unit * greater(total, 1.0F));
    };
    float foreground_unit = colours.foreground_unit;
    float background_unit = colours.background_unit;
    const float foreground = fade(foreground_unit, parameters::foreground_rate, totals[0]);
    const float background = fade(background_unit, parameters::background_rate, totals[1]);
    team.for_each_in_turn(side * side, [&](int at) {
      const float weight = scratch.weight[at];
      ColourModel::Bin& bin = colours.counts[scratch.bin[at]];
      if (weight == 0) return;
      Team::add(weight > 0 ? bin.foreground : bin.background,
                static_cast<std::uint32_t>(static_cast<int>(weight * (weight > 0 ? foreground : -background))));
    });
    team.once([&] {
      colours.foreground_unit = foreground_unit;
      colours.background_unit = background_unit;
    });
  }

 private:
  /// A histogram's counts add up to at most one over its unit, which must stay below 2^31.
  static constexpr float first_unit = 0x1p-22F;
  static constexpr int spare_bits = 7;

  /// Returns the sums of the foreground's and the background's weights.
  template <class Team>
  SACCADE_HD static Sums<2> sample(Team& team, const Job& job, Scratch& scratch) {
    const TargetState& state = job.target.state;
    const float ring = 2 * parameters::background_width * parameters::target_cells;
    const Vec2 extent{1 + ring / state.cells.x, 1 + ring / state.cells.y};
    const auto sampler = Sampler::over(team, job.workspace.pyramid, state.pose.scaled(extent.x, extent.y), side);
    return team.sum_grid(side, side, [&](int x, int y) {
      const auto from_middle = [](int at) { return square((static_cast<float>(at) + 0.5F) * (2.0F / side) - 1); };
      const float across = from_middle(x) * square(extent.x);
      const float down = from_middle(y) * square(extent.y);
      // The foreground falls off towards an ellipse, since a box's corners are seldom the target.
      const float inside = greater(across, down) > 1 ? -1 : greater(1 - across - down, 0.0F);
      const float weight = sampler.in_frame(x, y) ? inside : 0;
      scratch.bin[y * side + x] = static_cast<std::uint16_t>(ColourModel::bin_of(sampler(x, y).colour));
      scratch.weight[y * side + x] = weight;
      return Sums<2>{greater(weight, 0.0F), greater(-weight, 0.0F)};
    });
  }

  template <class Team>
  SACCADE_HD static void make_room(Team& team, ColourModel& colours) {
    const auto excess = [](float unit) { return unit > 0 && unit < first_unit / (1 << spare_bits) ? spare_bits : 0; };
    const int foreground = excess(colours.foreground_unit);
    const int background = excess(colours.background_unit);
    if (foreground + background == 0) return;
    team.for_each(ColourModel::bins, [&](int bin) {
      const ColourModel::Bin before = colours.counts[bin];
      colours.counts[bin] = {before.foreground >> foreground, before.background >> background};
    });
    team.once([&] {
      colours.foreground_unit *= static_cast<float>(1 << foreground);
      colours.background_unit *= static_cast<float>(1 << background);
    });
  }
};

}  // namespace saccade::tracking
