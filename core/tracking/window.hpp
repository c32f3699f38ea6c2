#pragma once

#include "core/tracking/target.hpp"

// From the pixels of a window to the spectra of its feature channels.
namespace saccade::tracking {

/// Which windows a stage works on: the predicted one, the further looks, or the one to learn from.
enum class Round : std::uint8_t { first, second, learning };

template <Round round>
struct RoundWindows {
  static constexpr int count = round == Round::second ? look_count - recentred_look : 1;

  /// Learning takes over the storage of the recentred look, which leaves the predicted window for inspection.
  SACCADE_HD static int look(int index) { return round == Round::first ? predicted_look : recentred_look + index; }
  SACCADE_HD static bool active(const TargetState& state, int index) {
    return round == Round::learning ? state.learns() : state.looks[look(index)].active;
  }
  SACCADE_HD static Pose pose(const TargetState& state, int index) {
    return round == Round::learning ? state.pose : state.looks[look(index)].pose;
  }
};

/// Samples a band of a window and sums it into cells. While learning, it also counts the band's colours.
template <Round round, int band_rows>
struct DescribeWindow {
  static constexpr const char* name = "features";
  static constexpr int bands = window_cells / band_rows;
  static constexpr int parts = RoundWindows<round>::count * bands;
  static constexpr int threads = 256;
  static constexpr int rows = band_rows * cell_side;
  using Band = GradientBand<window_cells, band_rows>;

  struct Scratch {
    Band band;
    Pixel colour[rows][window_samples];
    std::uint32_t count[rows][window_samples];
  };

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    const TargetState& state = job.target.state;
    const int index = job.part / bands;
    if (!RoundWindows<round>::active(state, index)) return;
    Window& window = job.target.windows[RoundWindows<round>::look(index)];
    const int first_row = job.part % bands * band_rows;
    const Sampler sampler(job.scene.pyramid, state.window_round(RoundWindows<round>::pose(state, index)),
                          window_samples, window_samples);
    sample(team, sampler, first_row * cell_side, scratch);
    sum_gradients(team, scratch.band, first_row, window);
    sum_colours(team, sampler, job.target.colours, scratch, first_row, window);
    if constexpr (round == Round::learning) count_colours(team, sampler, scratch, first_row * cell_side, job.target);
  }

 private:
  template <class Team>
  SACCADE_HD static void sample(Team& team, const Sampler& sampler, int top, Scratch& scratch) {
    auto& grey = scratch.band.grey;
    team.for_grid(window_samples, Band::sample_rows, [&](int x, int y) {
      const Sample sample = sampler(x, top + y - Band::apron);
      grey[y][x + 1] = sample.grey;
      if (y >= Band::apron && y < Band::apron + rows) scratch.colour[y - Band::apron][x] = sample.colour;
    });
    team.for_each(Band::sample_rows, [&](int y) {
      grey[y][0] = grey[y][1];
      grey[y][window_samples + 1] = grey[y][window_samples];
    });
  }

  template <class Team>
  SACCADE_HD static void sum_gradients(Team& team, Band& band, int first_row, Window& window) {
    band.vote(team);
    team.for_grid(window_cells, band_rows * orientations, [&](int x, int line) {
      const int row = line / orientations;
      const int bin = line % orientations;
      window.cells[bin][(first_row + row) * window_cells + x] = band.votes(x, row, bin);
    });
    team.for_each(band_rows * window_cells, [&](int index) {
      const int cell = first_row * window_cells + index;
      window.cell_energy[cell] = cell_energy([&](int bin) { return window.cells[bin][cell]; });
    });
  }

  template <class Team>
  SACCADE_HD static void sum_colours(Team& team, const Sampler& sampler, const ColourModel& colours,
                                     const Scratch& scratch, int first_row, Window& window) {
    team.for_grid(map_side, 2 * band_rows, [&](int x, int y) {
      float sum = 0;
      unrolled<4>([&](int at) {
        sum += colours.posterior[ColourModel::bin_of(scratch.colour[2 * y + at / 2][2 * x + at % 2])];
      });
      window.posterior[2 * first_row + y][x] =
          sum / 4 * (sampler.in_frame(2 * x, first_row * cell_side + 2 * y) ? 1 : recipe::outside_posterior);
    });
    team.for_grid(window_cells, band_rows, [&](int x, int y) {
      Pixel red_blue = 0;
      int green_sum = 0;
      unrolled<cell_side * cell_side>([&](int at) {
        const Pixel pixel = scratch.colour[y * cell_side + at / cell_side][x * cell_side + at % cell_side];
        red_blue += pixel & even_bytes;
        green_sum += green_of(pixel);
      });
      const auto mean = [](int sum) { return static_cast<float>(sum) / (cell_side * cell_side); };
      const float red = mean(static_cast<int>(red_blue & 0xFFFF));
      const float green = mean(green_sum);
      const float blue = mean(static_cast<int>(red_blue >> 16));
      const Vec2 chroma{(red - green) * 0.7071F, (red + green - 2 * blue) * 0.4082F};
      const Vec2 hue = chroma * (recipe::chroma_gain / sqrtf(dot(chroma, chroma) + recipe::chroma_softness));
      const int row = first_row + y;
      const int cell = row * window_cells + x;
      const auto& map = window.posterior;
      window.cells[brightness][cell] = (red + green + blue) / 3;
      window.cells[red_green][cell] = hue.x;
      window.cells[yellow_blue][cell] = hue.y;
      window.cells[posterior][cell] =
          recipe::posterior_gain / 4 *
          (map[2 * row][2 * x] + map[2 * row][2 * x + 1] + map[2 * row + 1][2 * x] + map[2 * row + 1][2 * x + 1]);
    });
  }

  template <class Team>
  SACCADE_HD static void count_colours(Team& team, const Sampler& sampler, Scratch& scratch, int top, Target& target) {
    const Vec2 half = target.state.cells * (0.5F * cell_side);
    const float ring = recipe::background_width * cell_side * sqrtf(target.state.cells.x * target.state.cells.y);
    // The foreground counts fall off towards an ellipse, since a box's corners are seldom the target.
    const auto count_at = [&](int x, int y) {
      constexpr float middle = 0.5F * (window_samples - 1);
      const float across = fabsf(static_cast<float>(x) - middle);
      const float down = fabsf(static_cast<float>(top + y) - middle);
      const float beyond = greater(across - half.x, down - half.y);
      const float inside = 1 - (square(across / half.x) + square(down / half.y)) / square(recipe::foreground_extent);
      const int count = beyond > 0 ? 1 << 16 : static_cast<int>(clamp(recipe::foreground_peak * inside, 0.0F, 8.0F));
      return (beyond <= ring) & sampler.in_frame(x, top + y) ? static_cast<std::uint32_t>(count) : 0;
    };
    const auto totals = team.sum_grid(window_samples, rows, [&](int x, int y) {
      const int count = static_cast<int>(scratch.count[y][x] = count_at(x, y));
      return Sums<2>{static_cast<float>(count & 0xFFFF), static_cast<float>(count >> 16)};
    });
    team.for_each_in_turn(rows * window_samples, [&](int index) {
      const int x = index % window_samples;
      const int y = index / window_samples;
      const std::uint32_t count = scratch.count[y][x];
      if (count != 0) Team::add(target.colours.counts[ColourModel::bin_of(scratch.colour[y][x])], count);
    });
    team.once([&] {
      target.colours.band_counts[top / cell_side] =
          static_cast<std::uint32_t>(totals[0]) + (static_cast<std::uint32_t>(totals[1]) << 16);
    });
  }
};

/// Normalises and tapers two channels of a window and transforms them. The spectra are stored while learning;
/// otherwise only their product with the filter is.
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

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    const int index = job.part / channel_pairs;
    if (!RoundWindows<round>::active(job.target.state, index)) return;
    Window& window = job.target.windows[RoundWindows<round>::look(index)];
    const int pair = job.part % channel_pairs;
    load_features(team, window, 2 * pair, scratch);
    const auto energy = team.sum_grid(window_cells, window_cells, [&](int x, int y) {
      const Vec2 value = scratch.plane.get(x, y);
      return Sums<1>{dot(value, value)};
    });
    team.once([&] { window.pair_energy[pair] = energy[0]; });
    fft(team, Transform::forward, &scratch.plane);

    CorrelationFilter& filter = job.target.filter;
    const float lasting_share =
        job.target.state.weak_frames > 0 ? recipe::doubtful_lasting_share : recipe::lasting_share;
    team.for_grid(fft_side, spectrum_rows, [&](int x, int y) {
      const int frequency = y * fft_side + x;
      const auto [first, second] = unpack_pair(scratch.plane, x, y);
      if constexpr (round == Round::learning) {
        filter.sample[2 * pair].set(frequency, first);
        filter.sample[2 * pair + 1].set(frequency, second);
      } else {
        const auto weight = [&](int channel) {
          return conjugate(
              mix(filter.recent[channel].get(frequency), filter.lasting[channel].get(frequency), lasting_share));
        };
        window.pair_response[pair].set(frequency, times(first, weight(2 * pair)) + times(second, weight(2 * pair + 1)));
      }
    });
  }

 private:
  SACCADE_HD static float mask_at(const Window& window, int x, int y) {
    // At the window's sides the neighbours wrap round, where the taper leaves nothing anyway.
    const float* cell = window.cells[posterior] + clamp(y, 1, window_cells - 2) * window_cells + x;
    const float around = (cell[-1] + cell[1] + cell[-window_cells] + cell[window_cells]) / 4;
    return lesser(mix(cell[0], around, recipe::mask_blur) / (recipe::posterior_gain * recipe::mask_knee), 1.0F);
  }

  template <class Team>
  SACCADE_HD static void load_features(Team& team, const Window& window, int channel, Scratch& scratch) {
    team.for_each(window_cells, [&](int x) {
      scratch.taper[x] = powf(sinf(pi * (static_cast<float>(x) + 0.5F) / window_cells), recipe::taper_power);
    });
    const auto load = [&](const auto& normalise) {
      team.for_grid(window_cells, window_cells, [&](int x, int y) {
        const int cell = y * window_cells + x;
        const Vec2 value = normalise(Vec2{window.cells[channel][cell], window.cells[channel + 1][cell]}, x, y);
        scratch.plane.set(x, y, value * (scratch.taper[x] * scratch.taper[y]));
      });
    };
    if (channel < orientations) {
      scratch.norms.compute(team, window.cell_energy);
      load([&](Vec2 votes, int x, int y) {
        // Edges count for less where the colours are the background's.
        const float weight = mix(1.0F, mask_at(window, x, y), recipe::feature_masking);
        return Vec2{scratch.norms.normalise(votes.x, x, y), scratch.norms.normalise(votes.y, x, y)} * weight;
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
      gain = recipe::brightness_gain / (sqrtf(greater(sums[1] / count - square(mean), 0.0F)) + 10);
    }
    load([&](Vec2 value, int x, int y) {
      return Vec2{(value.x - mean) * gain, value.y} * mix(1.0F, mask_at(window, x, y), recipe::colour_masking);
    });
  }
};

/// The factor that gives a window's features unit energy.
SACCADE_HD float unit_scale(const Window& window) {
  float energy = 1e-3F;
  for (const float part : window.pair_energy) energy += part;
  return 1 / sqrtf(energy);
}

}  // namespace saccade::tracking
