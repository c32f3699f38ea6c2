#pragma once

#include "core/tracking/box/features/rounds.hpp"
#include "core/tracking/job.hpp"

namespace saccade::tracking {

/// Normalises and tapers two channels of a window and transforms them. It keeps their product with the filter, and
/// the spectra themselves if they may be learned from.
template <Round round>
struct TransformWindow {
  static constexpr const char* name = "transform";
  static constexpr int parts = RoundWindows<round>::count * channel_pairs;
  static constexpr int threads = 256;

  struct Scratch {
    ComplexPlane plane;
    BlockNorms<window_cells> norms;
    float taper[window_cells];
  };

  static constexpr bool seldom = round != Round::first;
  SACCADE_HD static bool has_work(const Job& job) {
    return RoundWindows<round>::active(job.target, job.part / channel_pairs);
  }

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    const int index = job.part / channel_pairs;
    Window& window = job.target.windows[RoundWindows<round>::window_index(index)];
    const int pair = job.part % channel_pairs;
    load_features(team, window, 2 * pair, scratch);
    const auto energy = team.sum_grid(window_cells, window_cells, [&](int x, int y) {
      const Vec2 value = scratch.plane.get(x, y);
      return Sums<1>{dot(value, value)};
    });
    team.once([&] { window.pair_energy[pair] = energy[0]; });
    fft(team, Transform::forward, &scratch.plane);

    CorrelationFilter& filter = job.target.filter;
    const bool keeps = round != Round::second && job.target.state.filters_turn();
    team.for_grid(fft_side, spectrum_rows, [&](int x, int y) {
      const int frequency = y * fft_side + x;
      const auto [first, second] = unpack_pair(scratch.plane, x, y);
      if (keeps) {
        filter.sample[2 * pair].set(frequency, first);
        filter.sample[2 * pair + 1].set(frequency, second);
      }
      if constexpr (round != Round::learning) {
        const auto weight = [&](int channel) {
          return conjugate(mix(filter.recent[channel].get(frequency), filter.lasting[channel].get(frequency),
                               parameters::lasting_share));
        };
        window.pair_response[pair].set(frequency, times(first, weight(2 * pair)) + times(second, weight(2 * pair + 1)));
      }
    });
  }

 private:
  /// A cell counts for less where its colours are the background's, and where it shows the background.
  SACCADE_HD static float weight_at(const Window& window, int x, int y) {
    const float background = window.background_at(2 * x, 2 * y) + window.background_at(2 * x + 1, 2 * y) +
                             window.background_at(2 * x, 2 * y + 1) + window.background_at(2 * x + 1, 2 * y + 1);
    return mix(1.0F, window.cells[posterior][y * window_cells + x] / parameters::posterior_gain,
               parameters::colour_masking) *
           (1 - parameters::background_masking / 4 * background);
  }

  template <class Team>
  SACCADE_HD static void load_features(Team& team, const Window& window, int channel, Scratch& scratch) {
    team.for_each(window_cells,
                  [&](int x) { scratch.taper[x] = sinf(pi * (static_cast<float>(x) + 0.5F) / window_cells); });
    const auto load = [&](const auto& normalise) {
      team.for_grid(window_cells, window_cells, [&](int x, int y) {
        const int cell = y * window_cells + x;
        const Vec2 value = normalise(Vec2{window.cells[channel][cell], window.cells[channel + 1][cell]}, x, y);
        scratch.plane.set(x, y, value * (scratch.taper[x] * scratch.taper[y] * weight_at(window, x, y)));
      });
    };
    if (channel < orientations) {
      scratch.norms.compute(team, window.cell_energy);
      load([&](Vec2 votes, int x, int y) {
        return Vec2{scratch.norms.normalise(votes.x, x, y), scratch.norms.normalise(votes.y, x, y)};
      });
      return;
    }
    float mean = 0;
    float gain = 1;
    if (channel == brightness) {
      constexpr int count = window_cells * window_cells;
      const auto sums = team.sum(count, [&](int cell) {
        return Sums<2>{window.cells[brightness][cell], square(window.cells[brightness][cell])};
      });
      mean = sums[0] / count;
      gain = parameters::brightness_gain /
             (sqrtf(greater(sums[1] / count - square(mean), 0.0F)) + parameters::brightness_noise);
    }
    load([&](Vec2 value, int, int) { return Vec2{(value.x - mean) * gain, value.y}; });
  }
};

/// The factor that gives a window's features unit energy.
SACCADE_HD float unit_scale(const Window& window) {
  float energy = 1e-3F;
  for (const float part : window.pair_energy) energy += part;
  return 1 / sqrtf(energy);
}

}  // namespace saccade::tracking
