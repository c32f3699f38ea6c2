#pragma once

#include "core/tracking/state/job.hpp"

// Things that look like the target but were seen beside it. Each is followed by its thumbnail alone, so that it is not
// taken for the target later.
namespace saccade::tracking {

struct FollowLookAlikes {
  static constexpr const char* name = "look-alikes";
  static constexpr int parts = LookAlike::capacity;
  static constexpr int threads = 256;
  using Scratch = MatchTile<2 * thumbnail_side>;

  SACCADE_HD static bool has_work(const Job& job) { return job.target.look_alikes[job.part].life > 0; }

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& tile) {
    LookAlike& other = job.target.look_alikes[job.part];
    const Pyramid& pyramid = job.workspace.pyramid;
    const Pose expected = other.pose.at(other.pose.centre + other.velocity);
    const Placing placing = place_in(team, pyramid, expected, other.thumbnail, tile);
    const bool seen = placing.match > recipe::alike_match;
    const Vec2 place = seen ? expected.point(placing.shift) : expected.centre;
    // It must not learn the target's look while the two overlap.
    if (seen && !covers(job.target.found.looks[predicted_look].pose.scaled(2, 2), place)) {
      fill_template(team, other.thumbnail, [&](int x, int y) {
        return mix<float>(other.thumbnail.grey[y * thumbnail_side + x], tile.grey[placing.y + y][placing.x + x],
                          recipe::thumbnail_rate);
      });
    }
    team.once([&] {
      const Vec2 extent{static_cast<float>(pyramid.width), static_cast<float>(pyramid.height)};
      other.match = seen ? placing.match : 0;
      other.velocity = other.velocity + (place - expected.centre) * recipe::drift_rate;
      other.pose.centre = place;
      other.expected = expected.centre;
      other.life =
          !covers({extent * 0.5F, extent.x, extent.y, 0}, place) ? 0 : (seen ? recipe::alike_life : other.life - 1);
    });
  }
};

}  // namespace saccade::tracking
