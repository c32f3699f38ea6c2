#pragma once

#include "core/tracking/box/features/window_spectra.hpp"

// The correlation filter takes one step of ADMM a frame: a solve for each frequency, which fits the samples, then a
// mask in space, which keeps the filter on the target.
namespace saccade::tracking {

/// Takes the new sample into the running mean and variance, and fits one row of frequencies to them. It leaves the
/// fit plus the multiplier in place of the multiplier.
struct FitFilter {
  static constexpr const char* name = "fit filter";
  static constexpr int parts = spectrum_rows;
  static constexpr int threads = 352;

  struct Scratch {
    float change[channel_count][fft_side];
    float power[channel_count][fft_side];
    Vec2 output[channel_count][fft_side];
    float label[fft_side];
    Vec2 centring[fft_side];
    float inertia[fft_side];
    Vec2 correction[fft_side];
  };

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    const TargetState& state = job.target.state;
    if (!job.target.learns() || !state.filters_turn()) return;
    CorrelationFilter& filter = job.target.filter;
    const int row = job.part * fft_side;
    const float rate = job.target.rate(
        greater(parameters::filter_rate, parameters::early_filter_rate /
                                             (1 + parameters::early_filter_fade * static_cast<float>(state.updates))),
        state.learning_interval());
    const Lesson& lesson = job.target.found.lesson;
    const float scale = unit_scale(job.target.windows[lesson.reuses_window ? predicted_window : recentred_window]);
    const auto prior = [&](int channel, int at) {
      return filter.recent[channel].get(at) - filter.multiplier[channel].get(at);
    };

    team.for_each(fft_side, [&](int x) {
      scratch.label[x] = label_spectrum(x);
      const Vec2 frequency{signed_frequency(x), signed_frequency(job.part)};
      scratch.centring[x] = direction(2 * pi / fft_side * dot(frequency, lesson.shift)) * scale;
    });
    team.for_grid(fft_side, channel_count, [&](int x, int channel) {
      const Vec2 before = filter.mean_sample[channel].get(row + x);
      const Vec2 change = times(filter.sample[channel].get(row + x), scratch.centring[x]) - before;
      const Vec2 mean = before + change * rate;
      filter.mean_sample[channel].set(row + x, mean);
      scratch.change[channel][x] = dot(change, change);
      scratch.power[channel][x] = dot(mean, mean);
      scratch.output[channel][x] = times(conjugate(mean), prior(channel, row + x));
    });
    const float variance_rate = state.age == 0 ? 0 : rate;
    team.for_each(fft_side, [&](int x) {
      float change = 0;
      float power = 0;
      Vec2 output{0, 0};
      unrolled<channel_count>([&](int channel) {
        change += scratch.change[channel][x];
        power += scratch.power[channel][x];
        output = output + scratch.output[channel][x];
      });
      const float variance =
          mix(filter.sample_variance[row + x], change / static_cast<int>(channel_count), variance_rate);
      filter.sample_variance[row + x] = variance;
      // The Sherman-Morrison formula solves the rank-one system.
      const float freedom = 1 / (parameters::filter_inertia + parameters::variance_penalty * variance);
      const Vec2 label{scratch.label[x] * scratch.label[job.part], 0};
      scratch.inertia[x] = parameters::filter_inertia * freedom;
      scratch.correction[x] = (label - output * scratch.inertia[x]) * (freedom / (1 + freedom * power));
    });
    team.for_grid(fft_side, channel_count, [&](int x, int channel) {
      const Vec2 fit = prior(channel, row + x) * scratch.inertia[x] +
                       times(filter.mean_sample[channel].get(row + x), scratch.correction[x]);
      filter.multiplier[channel].set(row + x, filter.multiplier[channel].get(row + x) + fit);
    });
  }

 private:
  /// The transform of a sampled Gaussian of height 1: the continuous one's, plus its nearest alias.
  SACCADE_HD static float label_spectrum(int frequency) {
    const auto lobe = [](int at) {
      return decay(2 * square(pi * parameters::label_width * static_cast<float>(at) / fft_side));
    };
    return parameters::label_width * 2.5066F * (lobe(frequency) + lobe(fft_side - frequency));
  }
};

/// Masks two channels of the fit in space, which gives the filter; what the mask removed is the new multiplier.
struct ConfineFilter {
  static constexpr const char* name = "confine filter";
  static constexpr int parts = channel_pairs;
  static constexpr int threads = 256;
  using Scratch = ComplexPlane;

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& plane) {
    const TargetState& state = job.target.state;
    if (!job.target.learns() || !state.filters_turn()) return;
    CorrelationFilter& filter = job.target.filter;
    const int channel = 2 * job.part;
    pack_pairs(team, plane, [&](int x, int y) {
      return FrequencyPair{filter.multiplier[channel].get(y * fft_side + x),
                           filter.multiplier[channel + 1].get(y * fft_side + x)};
    });
    fft(team, Transform::inverse, &plane);
    const Vec2 half = state.cells * 0.5F;
    team.for_grid(fft_side, fft_side,
                  [&](int x, int y) { plane.set(x, y, plane.get(x, y) * (mask(half, x, y) / (fft_side * fft_side))); });
    fft(team, Transform::forward, &plane);

    const float lasting_rate = job.target.lasting_rate(parameters::lasting_rate, state.learning_interval());
    team.for_grid(fft_side, spectrum_rows, [&](int x, int y) {
      const int at = y * fft_side + x;
      const auto store = [&](int to, Vec2 weight) {
        filter.recent[to].set(at, weight);
        filter.multiplier[to].set(at, filter.multiplier[to].get(at) - weight);
        filter.lasting[to].set(at, mix(filter.lasting[to].get(at), weight, lasting_rate));
      };
      const auto [first, second] = unpack_pair(plane, x, y);
      store(channel, first);
      store(channel + 1, second);
    });
  }

 private:
  SACCADE_HD static float mask(Vec2 half, int x, int y) {
    constexpr float middle = 0.5F * (window_cells - 1);
    const Vec2 offset{fabsf(static_cast<float>(x) - middle), fabsf(static_cast<float>(y) - middle)};
    const Vec2 inside = half * parameters::support_extent - offset;
    const float penalty =
        parameters::centre_penalty + parameters::edge_penalty * (square(offset.x / half.x) + square(offset.y / half.y));
    return ramp(inside.x, -0.5F, 0.5F) * ramp(inside.y, -0.5F, 0.5F) * parameters::filter_inertia /
           (parameters::filter_inertia + penalty);
  }
};

}  // namespace saccade::tracking
