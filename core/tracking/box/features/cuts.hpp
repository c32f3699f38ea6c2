#pragma once

#include "core/tracking/job.hpp"

namespace saccade::tracking {

/// Correlates a thumbnail of the target's surroundings with the last frame's. After a cut there is little in common.
struct CompareFrames {
  static constexpr const char* name = "compare frames";
  static constexpr int parts = 1;
  static constexpr int threads = 256;
  using Scratch = Template<overview_side>;

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& overview) {
    const Pyramid& pyramid = job.workspace.pyramid;
    const Pose area = job.target.state.window_round(job.target.state.pose);
    const auto sampler = Sampler::over(team, pyramid, area, overview_side);
    fill_template(team, overview, [&](int x, int y) { return sampler(x, y).grey; });
    team.once([&] {
      Template<overview_side>& last = job.target.overview;
      const std::uint32_t products =
          Team::template sum_products<overview_side>(overview.grey, 0, overview_side, last.grey);
      job.target.found.continuity = match_of({overview.sum, overview.squared_sum}, last, products);
      last = overview;
    });
  }
};

}  // namespace saccade::tracking
