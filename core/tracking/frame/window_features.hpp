#pragma once

#include "core/tracking/frame/rounds.hpp"
#include "core/tracking/state/job.hpp"

namespace saccade::tracking {

/// Samples a band of a window and sums it into cells. While learning, it also counts the band's colours.
template <Round round, int band_rows>
struct DescribeWindow {
  static constexpr const char* name = "features";
  static constexpr int bands = window_cells / band_rows;
  static constexpr int parts = RoundWindows<round>::count * bands;
  static constexpr int threads = 512;
  static constexpr int rows = band_rows * cell_side;
  using Band = GradientBand<window_cells, band_rows>;

  struct Scratch {
    Band band;
    Pixel colour[rows][window_samples];
    std::uint32_t count[rows][window_samples];
  };

  static constexpr bool seldom = round == Round::second;
  SACCADE_HD static bool has_work(const Job& job) { return RoundWindows<round>::active(job.target, job.part / bands); }

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    const TargetState& state = job.target.state;
    const int index = job.part / bands;
    Window& window = job.target.windows[RoundWindows<round>::look(index)];
    const int first_row = job.part % bands * band_rows;
    const auto sampler =
        Sampler::over(team, job.workspace.pyramid, state.window_round(RoundWindows<round>::pose(job.target, index)),
                      window_samples, Band::apron);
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
      const int count = beyond > 0
                            ? 1 << 16
                            : static_cast<int>(clamp(recipe::foreground_peak * inside, 0.0F, recipe::foreground_cap));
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
      const int bin = ColourModel::bin_of(scratch.colour[y][x]);
      if (count != 0 && Team::add(target.colours.counts[bin], count) == 0)
        target.colours.seen[bin / ColourModel::run] = true;
    });
    team.once([&] {
      target.colours.band_counts[top / cell_side] =
          static_cast<std::uint32_t>(totals[0]) + (static_cast<std::uint32_t>(totals[1]) << 16);
    });
  }
};

}  // namespace saccade::tracking
