#pragma once

#include "core/maths/vectors.hpp"
#include "core/tracking/parameters.hpp"

// Histograms of oriented gradients, in the manner of Felzenszwalb et al. (2010).
namespace saccade::tracking {

inline constexpr int cell_side = 4;
inline constexpr int orientations = 18;

/// The direction of (x, y) in [0, orientations].
SACCADE_HD float orientation_of(float x, float y) {
  const float across = fabsf(x);
  const float down = fabsf(y);
  const float slope = lesser(across, down) / (greater(across, down) + 1e-10F);
  float turns = slope * (0.125F + (1 - slope) * (0.03895F + 0.01055F * slope));
  turns = down > across ? 0.25F - turns : turns;
  turns = x < 0 ? 0.5F - turns : turns;
  return orientations * (y < 0 ? 1 - turns : turns);
}

/// The histograms of a band that is `columns` by `rows` cells. A gradient votes for two orientations in four cells.
template <int columns, int rows>
struct GradientBand {
  static constexpr int width = columns * cell_side;
  static constexpr int reach = cell_side / 2;  ///< How far beyond its own samples a cell takes votes.
  static constexpr int voting_rows = rows * cell_side + 2 * reach;
  static constexpr int apron = reach + 1;
  static constexpr int sample_rows = rows * cell_side + 2 * apron;

  /// The input: sample (x, y) of the band is at [y + apron][x + 1].
  float grey[sample_rows][width + 2];
  float magnitude[voting_rows][width];
  float orientation[voting_rows][width];
  float column_votes[rows][orientations][width + 2 * reach];

  SACCADE_HD static float vote_share(int tap) {
    return (static_cast<float>(lesser(tap, 2 * cell_side - 1 - tap)) + 0.5F) / cell_side;
  }

  template <class Team>
  SACCADE_HD void vote(Team& team) {
    team.for_grid(width, voting_rows, [&](int x, int y) {
      const float across = grey[y + 1][x + 2] - grey[y + 1][x];
      const float down = grey[y + 2][x + 1] - grey[y][x + 1];
      magnitude[y][x] = sqrtf(across * across + down * down);
      orientation[y][x] = orientation_of(across, down);
    });
    team.for_grid(2 * reach, rows * orientations, [&](int side, int line) {
      column_votes[line / orientations][line % orientations][side < reach ? side : width + side] = 0;
    });
    team.for_grid(width, rows, [&](int x, int row) { vote_in_column(x, row); });
  }

  /// A bin's triangular share of an orientation is the second difference of max(orientation, bin), which needs no
  /// scattered writes.
  SACCADE_HD void vote_in_column(int x, int row) {
    float ramps[orientations + 1] = {};
    unrolled<2 * cell_side>([&](int tap) {
      const float weight = magnitude[row * cell_side + tap][x] * vote_share(tap);
      const float exact = orientation[row * cell_side + tap][x];
      unrolled<orientations + 1>([&](int bin) { ramps[bin] += weight * greater(exact, static_cast<float>(bin)); });
    });
    const float total = ramps[orientations] / orientations;
    unrolled<orientations>([&](int bin) {
      const float rise = bin == 0 ? ramps[orientations] - ramps[orientations - 1] - total : ramps[bin] - ramps[bin - 1];
      column_votes[row][bin][x + reach] = ramps[bin + 1] - ramps[bin] - rise;
    });
  }

  /// One bin of one cell, after vote().
  [[nodiscard]] SACCADE_HD float votes(int column, int row, int bin) const {
    float sum = 0;
    unrolled<2 * cell_side>(
        [&](int tap) { sum += column_votes[row][bin][column * cell_side + tap] * vote_share(tap); });
    return sum;
  }
};

/// The energy of a cell, given a function from a bin to its votes.
template <class Votes>
SACCADE_HD float cell_energy(const Votes& votes) {
  float energy = 0;
  unrolled<orientations / 2>([&](int bin) { energy += square(votes(bin) + votes(bin + orientations / 2)); });
  return energy;
}

/// Makes votes independent of contrast, by the energy of the four blocks of 2x2 cells that hold their cell.
template <int side>
struct BlockNorms {
  float inverse_norm[side + 1][side + 1];

  template <class Team>
  SACCADE_HD void compute(Team& team, const float* energy) {
    team.for_grid(side + 1, side + 1, [&](int x, int y) {
      const int left = greater(x - 1, 0);
      const int right = lesser(x, side - 1);
      const float* above = energy + greater(y - 1, 0) * side;
      const float* below = energy + lesser(y, side - 1) * side;
      inverse_norm[y][x] =
          1 / sqrtf(above[left] + above[right] + below[left] + below[right] + parameters::noise_energy);
    });
  }

  [[nodiscard]] SACCADE_HD float normalise(float votes, int x, int y) const {
    const auto capped = [&](int right, int down) {
      return lesser(votes * inverse_norm[y + down][x + right], parameters::vote_cap);
    };
    return parameters::gradient_gain * (capped(0, 0) + capped(1, 0) + capped(0, 1) + capped(1, 1));
  }
};

}  // namespace saccade::tracking
