#pragma once

#include "core/tracking/job.hpp"

// The colours that make up the target. The posterior says that a place is unlike the background; the palette says
// that it is this target and not another.
namespace saccade::tracking {

/// The coarse colours of a pose, weighted towards its middle.
struct PaletteCounts {
  static constexpr int side = 24;
  std::uint32_t counts[Palette::bins];

  /// Returns the sum of the counts, plus one so that it is never zero.
  template <class Team>
  SACCADE_HD float count(Team& team, const Job& job, const Pose& pose) {
    team.for_each(Palette::bins, [&](int bin) { counts[bin] = 0; });
    const auto sampler = Sampler::over(team, job.workspace.pyramid, pose, side);
    team.for_each_in_turn(side * side, [&](int index) {
      const int x = index % side;
      const int y = index / side;
      const Pixel colour = sampler(x, y).colour;
      const auto from_middle = [](int at) { return square((static_cast<float>(at) + 0.5F) * (2.0F / side) - 1); };
      const float weight = greater(1 - from_middle(x) - from_middle(y), 0.0F);
      // Dithering shares a colour among its neighbouring bins.
      const auto level = [&](int value, int dither) { return clamp(value + dither % 32 - 16, 0, 255) / 32; };
      const int bin = level(red_of(colour), index * 13) + 8 * level(green_of(colour), index * 7 + y) +
                      64 * level(blue_of(colour), index * 19 + 5 * y);
      Team::add(counts[bin], static_cast<std::uint32_t>(static_cast<int>(weight * 255)));
    });
    return team.sum(Palette::bins, [&](int bin) { return Sums<1>{at(bin)}; })[0] + 1;
  }

  [[nodiscard]] SACCADE_HD float at(int bin) const { return static_cast<float>(static_cast<int>(counts[bin])); }
};

/// The Bhattacharyya coefficient of the palette and the colours at a pose.
template <class Team>
SACCADE_HD float likeness_at(Team& team, const Job& job, const Pose& pose, PaletteCounts& seen) {
  const float total = seen.count(team, job, pose);
  const float* known = job.target.palette.shares;
  return team.sum(Palette::bins, [&](int bin) { return Sums<1>{sqrtf(seen.at(bin) * known[bin])}; })[0] / sqrtf(total);
}

struct LearnPalette {
  static constexpr const char* name = "palette";
  static constexpr int parts = 1;
  static constexpr int threads = 256;
  using Scratch = PaletteCounts;

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& seen) {
    const TargetState& state = job.target.state;
    if (!job.target.learns()) return;
    const float total = seen.count(team, job, state.pose);
    const float rate = job.target.lasting_rate(parameters::palette_rate);
    float* shares = job.target.palette.shares;
    team.for_each(Palette::bins, [&](int bin) { shares[bin] = learn_share(shares[bin], seen.at(bin) / total, rate); });
  }
};

}  // namespace saccade::tracking
