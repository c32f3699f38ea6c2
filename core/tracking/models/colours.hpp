#pragma once

#include "core/tracking/state/job.hpp"

namespace saccade::tracking {

/// Takes the counts of the learning window into the histograms, and gives each colour its posterior.
struct LearnColours {
  static constexpr const char* name = "colours";
  static constexpr int parts = 4;
  static constexpr int threads = 256;
  static constexpr int bins = ColourModel::bins / parts;
  static constexpr int runs = bins / ColourModel::run;

  struct Scratch {
    std::uint16_t seen[runs];
    std::uint32_t count;
  };

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    if (!job.target.learns()) return;
    ColourModel& colours = job.target.colours;
    const float foreground_rate = job.target.rate(recipe::foreground_rate);
    const float background_rate = job.target.rate(recipe::background_rate);
    const float lasting_rate = job.target.lasting_rate(recipe::lasting_colour_rate);
    const auto low = [](std::uint32_t counts) { return static_cast<float>(static_cast<int>(counts & 0xFFFF)); };
    const auto high = [](std::uint32_t counts) { return static_cast<float>(static_cast<int>(counts >> 16)); };
    std::uint32_t total = 0;
    for (const std::uint32_t counts : colours.band_counts) total += counts;
    const float foreground_unit = 1 / greater(low(total), 1.0F);
    const float background_unit = 1 / greater(high(total), 1.0F);
    team.once([&] { scratch.count = 0; });
    // The parts interleave, since a target's colours lie together. The first frame gives every colour a posterior.
    team.for_each_in_turn(runs, [&](int index) {
      const int run = index * parts + job.part;
      if (colours.seen[run] || job.target.state.age == 0)
        scratch.seen[Team::add(scratch.count, 1)] = static_cast<std::uint16_t>(run);
    });
    team.for_grid(ColourModel::run, static_cast<int>(scratch.count), [&](int index, int listed) {
      const int bin = scratch.seen[listed] * ColourModel::run + index;
      const float recent =
          learn_share(colours.foreground[bin], low(colours.counts[bin]) * foreground_unit, foreground_rate);
      const float lasting = mix(colours.lasting_foreground[bin], recent, lasting_rate);
      const float background =
          learn_share(colours.background[bin], high(colours.counts[bin]) * background_unit, background_rate);
      colours.foreground[bin] = recent;
      colours.lasting_foreground[bin] = lasting;
      colours.background[bin] = background;
      colours.counts[bin] = 0;
      // A colour unlike any seen is more likely the target's than not.
      const float foreground = mix(recent, lasting, recipe::lasting_colour_share);
      colours.posterior[bin] = (foreground + recipe::unseen_posterior * recipe::colour_prior) /
                               (foreground + background + recipe::colour_prior);
    });
  }
};

}  // namespace saccade::tracking
