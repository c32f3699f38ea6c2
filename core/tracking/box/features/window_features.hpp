#pragma once

#include "core/tracking/box/features/rounds.hpp"
#include "core/tracking/box/models/background.hpp"

namespace saccade::tracking {

/// Samples a band of a window and sums it into cells. In the first round the background is still being placed;
/// in the others it also compares the band with that.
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
  };

  static constexpr bool seldom = round != Round::first;
  SACCADE_HD static bool has_work(const Job& job) { return RoundWindows<round>::active(job.target, job.part / bands); }

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    const TargetState& state = job.target.state;
    const int index = job.part / bands;
    Window& window = job.target.windows[RoundWindows<round>::window_index(index)];
    const int first_row = job.part % bands * band_rows;
    const auto sampler =
        Sampler::over(team, job.workspace.pyramid, state.window_round(RoundWindows<round>::pose(job.target, index)),
                      window_samples, Band::apron);
    sample(team, sampler, first_row * cell_side, scratch);
    sum_gradients(team, scratch.band, first_row, window);
    sum_colours(team, sampler, job.target.colours, scratch, first_row, window);
    if constexpr (round != Round::first)
      compare_with_background(team, job.target, RoundWindows<round>::pose(job.target, index), 2 * first_row,
                              2 * band_rows, window);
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
      const Pixel* above = &scratch.colour[2 * y][2 * x];
      const Pixel* below = &scratch.colour[2 * y + 1][2 * x];
      const float sum = colours.posterior(above[0]) + colours.posterior(above[1]) + colours.posterior(below[0]) +
                        colours.posterior(below[1]);
      window.colour[2 * first_row + y][x] = mean_of(above[0], above[1], below[0], below[1]);
      window.posterior[2 * first_row + y][x] =
          sum / 4 * (sampler.in_frame(2 * x, first_row * cell_side + 2 * y) ? 1 : parameters::outside_posterior);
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
      const Vec2 hue = chroma * (parameters::chroma_gain / sqrtf(dot(chroma, chroma) + parameters::chroma_softness));
      const int row = first_row + y;
      const int cell = row * window_cells + x;
      const auto& map = window.posterior;
      window.cells[brightness][cell] = (red + green + blue) / 3;
      window.cells[red_green][cell] = hue.x;
      window.cells[yellow_blue][cell] = hue.y;
      window.cells[posterior][cell] =
          parameters::posterior_gain / 4 *
          (map[2 * row][2 * x] + map[2 * row][2 * x + 1] + map[2 * row + 1][2 * x] + map[2 * row + 1][2 * x + 1]);
    });
  }
};

}  // namespace saccade::tracking
