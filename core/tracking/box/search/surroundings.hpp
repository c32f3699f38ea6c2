#pragma once

#include "core/tracking/job.hpp"

// How the chosen candidate stands out from the rest of its window.
namespace saccade::tracking {

/// Where the choice lies in its window's maps.
SACCADE_HD Vec2 chosen_entry(const BoxTarget& target) {
  return target.projection(target.found.choice.window_index)(target.found.choice.candidate.pose.centre);
}

struct FindRunnerUp {
  static constexpr const char* name = "runner-up";
  static constexpr int parts = 1;
  static constexpr int threads = 256;
  struct Scratch {};

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch&) {
    const TargetState& state = job.target.state;
    FrameResults& found = job.target.found;
    const Window& window = job.target.windows[found.choice.window_index];
    const Vec2 extent = state.cells * (4 * parameters::runner_up_distance);
    const Pose own{chosen_entry(job.target), extent.x, extent.y, 0};
    const auto entry_of = [](int cell) {
      const int row = cell / window_cells;
      return Vec2{static_cast<float>(cell % window_cells * 2), static_cast<float>(row * 2)};
    };
    const auto best_apart = [&](const auto& map) {
      return team.best(window_cells * window_cells, [&](int cell) {
        return covers(own, entry_of(cell)) ? 0 : map[cell / window_cells * 2][cell % window_cells * 2];
      });
    };
    const Best contrast = best_apart(window.contrast);
    const Best response = best_apart(window.response);
    team.once([&] { found.runner_up = {contrast.value, response.value}; });
  }
};

/// Takes the moments of the Blob, and measures how the box differs from the background.
struct MeasureBlob {
  static constexpr const char* name = "blob";
  static constexpr int parts = 1;
  static constexpr int threads = 256;
  struct Scratch {};

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch&) {
    FrameResults& found = job.target.found;
    const Window& window = job.target.windows[found.choice.window_index];
    const Vec2 centre = chosen_entry(job.target) - Vec2{0.5F, 0.5F};
    const Vec2 scale{1 / job.target.state.cells.x, 1 / job.target.state.cells.y};
    const auto sums = team.sum_grid(map_side, map_side, [&](int x, int y) {
      const Vec2 at{(static_cast<float>(x) - centre.x) * scale.x, (static_cast<float>(y) - centre.y) * scale.y};
      const float distance = length(at);
      const float novelty = window.novelty_at(x, y);
      const float chance = window.posterior[y][x] * (1 - window.background_at(x, y));
      const float weight = greater(chance - 0.5F, 0.0F) * clamp(2 * (parameters::ring_extent - distance), 0.0F, 1.0F);
      const float inside = distance < 1 ? 1 : 0;
      const float round = (distance > parameters::target_cover) & (distance < 1 + parameters::target_cover) ? 1 : 0;
      const float known = window.known[y][x];
      const float change = 1 - window.sameness[y][x];
      return Sums<13>{weight,        weight * at.x,   weight * at.y,    weight * at.x * at.x, weight * at.y * at.y,
                      inside,        inside * known,  inside * novelty, inside * change,      round,
                      round * known, round * novelty, round * change};
    });
    team.once([&] {
      enum Term : std::uint8_t {
        mass,
        x,
        y,
        xx,
        yy,
        box,
        box_known,
        box_novelty,
        box_change,
        ring,
        ring_known,
        ring_novelty,
        ring_change
      };
      const float total = sums[mass] + 1e-3F;
      const Vec2 mean{sums[x] / total, sums[y] / total};
      const auto spread = [&](float squares, float middle) {
        return 0.5F * logf(greater(squares / total - square(middle), 0.01F));
      };
      found.blob = {mean, {spread(sums[xx], mean.x), spread(sums[yy], mean.y)}};
      const float area = greater(sums[box], 1.0F);
      found.known = sums[box_known] / area;
      found.novelty = sums[box_novelty] / area - found.known * (sums[ring_novelty] + 1) / (sums[ring_known] + 1);
      found.stir = sums[box_change] / area - sums[ring_change] / greater(sums[ring], 1.0F);
    });
  }
};

}  // namespace saccade::tracking
