#pragma once

#include "core/image/integral.hpp"
#include "core/tracking/box/features/window_spectra.hpp"

// A window's maps: how well the filter, the colours and the background place the target at each shift.
namespace saccade::tracking {

inline constexpr int map_centre = map_side / 2;

/// Maps two means over the box at each shift: of the colour posterior, less that of a ring round the box, and of how
/// far the window shows the background.
template <Round round>
struct MapBoxMeans {
  static constexpr const char* name = "box means";
  static constexpr int parts = 2 * RoundWindows<round>::count;
  static constexpr int threads = 256;
  using Scratch = Integral<float, map_side>;

  static constexpr bool seldom = round == Round::second;
  SACCADE_HD static bool has_work(const Job& job) { return RoundWindows<round>::active(job.target, job.part / 2); }

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& integral) {
    Window& window = job.target.windows[RoundWindows<round>::window_index(job.part / 2)];
    // A cell is two entries of the map, so the target's extent in cells is half its extent in entries.
    const Vec2 half = job.target.state.cells;
    const auto whole = [](float entries) { return static_cast<int>(lroundf(entries)); };
    const int box_x = whole(half.x);
    const int box_y = whole(half.y);
    const float box_weight = 0.25F / static_cast<float>(box_x * box_y);
    const auto sum_round = [&](int x, int y, int across, int down) {
      const int left = greater(x - across, 0);
      const int top = greater(y - down, 0);
      return integral.sum(left, top, lesser(x + across, map_side) - left, lesser(y + down, map_side) - top);
    };
    if (job.part % 2 == 1) {
      // Where the background is not known, a box is taken to show as much of it as usual.
      const float usual = job.target.state.typical.background;
      team.for_grid(map_side, map_side,
                    [&](int x, int y) { integral.set(x, y, window.known[y][x] * (window.sameness[y][x] - usual)); });
      integrate(team, &integral, 1);
      team.for_grid(map_side, map_side, [&](int x, int y) {
        window.background[y][x] = usual + sum_round(x, y, box_x, box_y) * box_weight;
      });
      return;
    }
    team.for_grid(map_side, map_side, [&](int x, int y) { integral.set(x, y, window.posterior[y][x]); });
    integrate(team, &integral, 1);
    const int ring_x = greater(whole(half.x * parameters::ring_extent), box_x + 1);
    const int ring_y = greater(whole(half.y * parameters::ring_extent), box_y + 1);
    const float ring_weight = 0.25F * parameters::ring_penalty / static_cast<float>(ring_x * ring_y - box_x * box_y);
    team.for_grid(map_side, map_side, [&](int x, int y) {
      const float box = sum_round(x, y, box_x, box_y);
      window.contrast[y][x] = box * box_weight - (sum_round(x, y, ring_x, ring_y) - box) * ring_weight;
    });
  }
};

/// Climbs a window's likelihood from an entry to the nearest peak, and places that between the entries.
SACCADE_HD Candidate climb(const TargetState& state, const Window& window, const Pose& centre, int x, int y) {
  const auto& map = window.likelihood;
  x = clamp(x, 1, map_side - 2);
  y = clamp(y, 1, map_side - 2);
  for (int step = 0; step < parameters::climb_steps; ++step) {
    Best best{map[y][x], 4};
    unrolled<9>([&](int neighbour) {
      const float value = map[y + neighbour / 3 - 1][x + neighbour % 3 - 1];
      if (value > best.value) best = {value, neighbour};
    });
    if (best.index == 4) break;
    x = clamp(x + best.index % 3 - 1, 1, map_side - 2);
    y = clamp(y + best.index / 3 - 1, 1, map_side - 2);
  }
  const Vec2 shift{static_cast<float>(x - map_centre) + parabola_peak(map[y][x - 1], map[y][x], map[y][x + 1]),
                   static_cast<float>(y - map_centre) + parabola_peak(map[y - 1][x], map[y][x], map[y + 1][x])};
  const Vec2 place = state.window_round(centre).point(shift * (1.0F / map_side));
  return {centre.at(place), window.response[y][x], window.contrast[y][x], window.background[y][x], 0, 0, 0};
}

/// Maps the filter's response and combines it with the box means. A further search window then climbs from its centre.
template <Round round>
struct MapLikelihood {
  static constexpr const char* name = "likelihood";
  static constexpr int parts = RoundWindows<round>::count;
  static constexpr int threads = 512;

  struct Scratch {
    Spectrum response;
    ComplexPlane planes[2];
    Vec2 half_cell_shift[fft_side];
  };

  static constexpr bool seldom = round == Round::second;
  SACCADE_HD static bool has_work(const Job& job) { return RoundWindows<round>::active(job.target, job.part); }

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    const TargetState& state = job.target.state;
    SearchWindow& searched = job.target.found.search_windows[RoundWindows<round>::window_index(job.part)];
    Window& window = job.target.windows[RoundWindows<round>::window_index(job.part)];
    interpolate_response(team, window, scratch);

    const float colour_share = parameters::colour_share + parameters::trusted_colour_share * state.colour_trust();
    const float response_weight = (1 - colour_share) / greater(state.typical.response, parameters::least_response);
    team.for_grid(window_cells, map_side, [&](int cell, int y) {
      const Vec2 pair = scratch.planes[y % 2].get(cell ^ (window_cells / 2), (y / 2) ^ (window_cells / 2));
      unrolled<2>([&](int odd) {
        const int x = 2 * cell + odd;
        const float response = odd == 0 ? pair.x : pair.y;
        window.response[y][x] = response;
        window.likelihood[y][x] = response * response_weight + window.contrast[y][x] * colour_share -
                                  parameters::background_penalty * (window.background[y][x] - state.typical.background);
      });
    });
    if constexpr (round == Round::second) {
      team.once([&] {
        const float match = searched.candidate.match;
        searched.candidate = climb(state, window, searched.pose, map_centre, map_centre);
        searched.candidate.match = match;
      });
    }
  }

 private:
  /// Leaves the response at twice the cells' resolution, as four copies shifted by half a cell: a plane for the even
  /// rows and one for the odd, each with the even columns in its real part and the odd in its imaginary part.
  template <class Team>
  SACCADE_HD static void interpolate_response(Team& team, const Window& window, Scratch& scratch) {
    constexpr int nyquist = fft_side / 2;
    const float scale = unit_scale(window) / (fft_side * fft_side);
    team.for_each(fft_side,
                  [&](int x) { scratch.half_cell_shift[x] = direction(pi * signed_frequency(x) / fft_side); });
    team.for_each(spectrum_size, [&](int frequency) {
      Vec2 sum{0, 0};
      unrolled<channel_pairs>([&](int pair) { sum = sum + window.pair_response[pair].get(frequency); });
      const bool ambiguous = frequency % fft_side == nyquist || frequency / fft_side == nyquist;
      scratch.response.set(frequency, sum * (ambiguous ? 0 : scale));
    });
    for (int odd_row = 0; odd_row < 2; ++odd_row) {
      pack_pairs(team, scratch.planes[odd_row], [&](int x, int y) {
        const Vec2 value = times(scratch.response.get(y * fft_side + x), scratch.half_cell_shift[y * odd_row]);
        return FrequencyPair{value, times(value, scratch.half_cell_shift[x])};
      });
    }
    fft(team, Transform::inverse, scratch.planes, 2);
  }
};

}  // namespace saccade::tracking
