#pragma once

#include "core/tracking/likelihood.hpp"

// What the colours alone say about a sighting: where the target's edges are, and how well it stands out.
namespace saccade::tracking {

struct TraceSilhouette {
  static constexpr const char* name = "silhouette";
  static constexpr int parts = 1;
  static constexpr int threads = 256;
  static constexpr int box_strips = 16;
  static constexpr int reach = 4;  ///< Strips that an edge may move either way.
  static constexpr int strips = box_strips + 2 * reach;

  struct Scratch {
    float covered[strips][strips + 1];
    float occupied[2][strips];
  };

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    TargetState& state = job.target.state;
    const Window& window = job.target.windows[state.found_look];
    const Pose area = state.window_round(state.looks[state.found_look].pose);
    const Vec2 offset = times(state.found.pose.centre - area.centre, direction(-area.angle)) * map_side;
    const Vec2 centre{map_centre + offset.x / area.width, map_centre + offset.y / area.height};
    const Vec2 extent = state.cells * 2;

    team.for_grid(strips, strips, [&](int x, int y) {
      const auto along = [](int strip) { return (static_cast<float>(strip) - 0.5F * (strips - 1)) / box_strips; };
      const float posterior = posterior_at(window, centre.x + along(x) * extent.x, centre.y + along(y) * extent.y);
      scratch.covered[y][x] = ramp(posterior, recipe::silhouette_level - 0.15F, recipe::silhouette_level + 0.15F);
    });
    team.for_grid(strips, 2, [&](int strip, int axis) {
      float sum = 0;
      for (int at = reach - 1; at <= strips - reach; ++at)
        sum += axis == 0 ? scratch.covered[at][strip] : scratch.covered[strip][at];
      scratch.occupied[axis][strip] = lesser(sum / (box_strips * recipe::silhouette_fill), 1.0F);
    });
    const Best rival = team.best(window_cells * window_cells, [&](int cell) {
      const int x = cell % window_cells * 2;
      const int y = cell / window_cells * 2;
      const bool apart =
          fabsf(static_cast<float>(x) - centre.x) > extent.x || fabsf(static_cast<float>(y) - centre.y) > extent.y;
      return apart ? window.contrast[y][x] : 0;
    });
    team.once([&] {
      // How far an edge lies outside the box's own, as a share of the box.
      const auto edge = [&](int axis, int first) {
        float sum = -reach;
        for (int strip = first; strip < first + 2 * reach; ++strip) sum += scratch.occupied[axis][strip];
        return sum / box_strips;
      };
      const Vec2 before{edge(0, 0), edge(1, 0)};
      const Vec2 after{edge(0, strips - 2 * reach), edge(1, strips - 2 * reach)};
      state.silhouette = {(after - before) * 0.5F, after + before, state.found.contrast - rival.value};
    });
  }

 private:
  SACCADE_HD static float posterior_at(const Window& window, float x, float y) {
    x = clamp(x - 0.5F, 0.0F, map_side - 1.001F);
    y = clamp(y - 0.5F, 0.0F, map_side - 1.001F);
    const int left = static_cast<int>(x);
    const int top = static_cast<int>(y);
    const auto in_row = [&](int row) {
      return mix(window.posterior[row][left], window.posterior[row][left + 1], x - static_cast<float>(left));
    };
    return mix(in_row(top), in_row(top + 1), y - static_cast<float>(top));
  }
};

}  // namespace saccade::tracking
