#pragma once

#include "core/tracking/job.hpp"

// Things that look like the target but were seen beside it. Each is followed by its thumbnail alone, so that it is not
// taken for the target later.
namespace saccade::tracking {

struct FollowDistractors {
  static constexpr const char* name = "distractors";
  static constexpr int parts = Distractor::capacity;
  static constexpr int threads = 256;
  using Scratch = MatchTile<2 * thumbnail_side>;

  SACCADE_HD static bool has_work(const Job& job) { return job.target.distractors[job.part].life > 0; }

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& tile) {
    Distractor& other = job.target.distractors[job.part];
    const Pyramid& pyramid = job.workspace.pyramid;
    const Pose expected = other.pose.at(other.pose.centre + other.velocity);
    const Placing placing = place_in(team, pyramid, expected, other.thumbnail, tile);
    const bool seen = placing.match > parameters::alike_match;
    const Vec2 place = seen ? expected.point(placing.shift) : expected.centre;
    // It must not learn the target's appearance while the two overlap.
    if (seen && !covers(job.target.found.search_windows[predicted_window].pose.scaled(2, 2), place)) {
      fill_template(team, other.thumbnail, [&](int x, int y) {
        return mix<float>(other.thumbnail.grey[y * thumbnail_side + x], tile.grey[placing.y + y][placing.x + x],
                          parameters::thumbnail_rate);
      });
    }
    team.once([&] {
      const Vec2 extent{static_cast<float>(pyramid.width), static_cast<float>(pyramid.height)};
      other.match = seen ? placing.match : 0;
      other.velocity = other.velocity + (place - expected.centre) * parameters::drift_rate;
      other.pose.centre = place;
      other.expected = expected.centre;
      other.life =
          !covers({extent * 0.5F, extent.x, extent.y, 0}, place) ? 0 : (seen ? parameters::alike_life : other.life - 1);
    });
  }
};

}  // namespace saccade::tracking
