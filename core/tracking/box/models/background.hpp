#pragma once

#include "core/tracking/box/features/rounds.hpp"
#include "core/tracking/box/search/alignment.hpp"
#include "core/tracking/job.hpp"

// The background: a picture of what lies round and behind the target, which is kept in place while the camera moves.
// What matches it is not the target, however like it, and what differs from it is on the move.
namespace saccade::tracking {

/// Reads the plate at the entries of a window's maps.
class PlateReader {
 public:
  struct Reading {
    Pixel colour;
    float slope;  ///< Levels an entry, by which a slight misplacing changes the colour.
    bool inside;
    bool bare;  ///< It is the background's colour, and not what the target had there.
  };

  SACCADE_HD PlateReader(const BackgroundModel& background, const Pose& window)
      : plate_(background.plates[background.plate]) {
    const auto project = MapProjection::of(background.area);
    constexpr float first = 0.5F / map_side - 0.5F;
    const Vec2 corner = project(window.point({first, first}));
    across_ = (project(window.point({first + 1, first})) - corner) * (1.0F / map_side);
    down_ = (project(window.point({first, first + 1})) - corner) * (1.0F / map_side);
    origin_ = corner - Vec2{0.5F, 0.5F};
  }

  SACCADE_HD Reading operator()(int column, int row) const {
    const Vec2 place = origin_ + across_ * static_cast<float>(column) + down_ * static_cast<float>(row);
    const float x = clamp(place.x, 0.0F, map_side - 1.001F);
    const float y = clamp(place.y, 0.0F, map_side - 1.001F);
    const int at = static_cast<int>(y) * map_side + static_cast<int>(x);
    const Pixel a = plate_[at];
    const Pixel b = plate_[at + 1];
    const Pixel c = plate_[at + map_side];
    const Pixel d = plate_[at + map_side + 1];
    const auto share = [](float exact) { return static_cast<Pixel>(static_cast<int>(exact * 256) & 255); };
    const Pixel colour = blend(blend(a, b, share(x)), blend(c, d, share(x)), share(y));
    const Vec2 slope{static_cast<float>(green_of(a) - green_of(d)), static_cast<float>(green_of(b) - green_of(c))};
    return {colour, length(slope), fabsf(x - place.x) + fabsf(y - place.y) < 0.5F, colour >> 24 > 200};
  }

 private:
  const Pixel* plate_;
  Vec2 origin_{};
  Vec2 across_{};
  Vec2 down_{};
};

/// Fills some rows of the `sameness` and `known` of the window round `pose`, from its colours.
template <class Team>
SACCADE_HD void compare_with_background(Team& team, const BoxTarget& target, const Pose& pose, int first_row, int rows,
                                        Window& window) {
  const BackgroundModel& background = target.background;
  const Pose area = target.state.window_round(pose);
  if (!background.found) {
    team.for_grid(map_side, rows, [&](int x, int y) {
      window.sameness[first_row + y][x] = 1;
      window.known[first_row + y][x] = 0;
    });
    return;
  }
  const PlateReader plate(background, area);
  const float gain = background.gain;
  // Where only the target has been seen, what stays the same is the background too if the rest of the box is moving.
  const float hidden = ramp(target.state.typical.stir, parameters::stir_from, 3 * parameters::stir_from);
  team.for_grid(map_side, rows, [&](int x, int row) {
    const int y = first_row + row;
    const Pixel now = window.colour[y][x];
    const PlateReader::Reading then = plate(x, y);
    const auto change = [&](int level, int before) {
      return square(static_cast<float>(level) - gain * static_cast<float>(before));
    };
    const float changes = change(red_of(now), red_of(then.colour)) + change(green_of(now), green_of(then.colour)) +
                          change(blue_of(now), blue_of(then.colour));
    const float sameness =
        decay(changes / (3 * square(parameters::background_noise + parameters::background_slack * then.slope)));
    window.sameness[y][x] = then.inside ? sameness : 1;
    window.known[y][x] = then.inside ? (then.bare ? 1 : hidden) : 0;
  });
}

/// Finds where the key frame's view lies now.
struct FollowBackground {
  static constexpr const char* name = "follow background";
  static constexpr int parts = 1;
  static constexpr int threads = 256;
  static constexpr int reach = 6;
  using Scratch = MatchTile<view_side + 2 * reach>;

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& tile) {
    BackgroundModel& background = job.target.background;
    const Pose expected = background.area.at(background.area.centre + background.drift);
    const Placing placing = place_in(team, job.workspace.pyramid, expected, background.view.picture, tile);
    Pose area = expected.at(expected.point(placing.shift));
    float match = 0;
    for (int step = 0; step < parameters::alignment_steps; ++step)
      match = align(team, job.workspace.pyramid, background.view, area);
    team.once([&] {
      constexpr float dark = view_side * view_side;
      background.found = match > parameters::background_match;
      background.drift = mix(background.drift, background.found ? area.centre - background.area.centre : Vec2{0, 0},
                             parameters::drift_rate);
      background.area = background.found ? area : expected;
      background.gain = (static_cast<float>(tile.sums(placing.x, placing.y, view_side).sum) + dark) /
                        (static_cast<float>(background.view.picture.sum) + dark);
      ++background.age;
    });
  }
};

/// Compares the predicted window with the background, once that is placed.
struct CompareBackground {
  static constexpr const char* name = "compare background";
  static constexpr int parts = 8;
  static constexpr int threads = 256;
  struct Scratch {};

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch&) {
    constexpr int rows = map_side / parts;
    compare_with_background(team, job.target, job.target.found.search_windows[predicted_window].pose, job.part * rows,
                            rows, job.target.windows[predicted_window]);
  }
};

/// Takes a new key frame when the old one is stale. Behind the target, the plate keeps what it showed before.
struct LearnBackground {
  static constexpr const char* name = "learn background";
  static constexpr int parts = 1;
  static constexpr int threads = 256;
  struct Scratch {};

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch&) {
    BackgroundModel& background = job.target.background;
    const TargetState& state = job.target.state;
    const Pose& pose = state.pose;
    if (background.found && background.age < parameters::key_interval &&
        length(pose.centre - background.area.centre) < parameters::key_distance * pose.size())
      return;
    const Pose area = state.window_round(pose);
    const bool keeps = background.found;
    const PlateReader old(background, area);
    const auto sampler = Sampler::over(team, job.workspace.pyramid, area, window_samples);
    // A target that is not seen could be anywhere.
    const Vec2 cover = job.target.learns() ? state.cells * parameters::target_cover : Vec2{map_side, map_side};
    const float gain = background.gain;
    Pixel* plate = background.plates[1 - background.plate];
    team.for_grid(map_side, map_side, [&](int x, int y) {
      constexpr float middle = 0.5F * (map_side - 1);
      constexpr Pixel bare = 0xFF000000;
      const Pixel now = mean_of(sampler(2 * x, 2 * y).colour, sampler(2 * x + 1, 2 * y).colour,
                                sampler(2 * x, 2 * y + 1).colour, sampler(2 * x + 1, 2 * y + 1).colour);
      const bool covered =
          fabsf(static_cast<float>(x) - middle) < cover.x && fabsf(static_cast<float>(y) - middle) < cover.y;
      plate[y * map_side + x] = !covered && sampler.in_frame(2 * x, 2 * y) ? now | bare : now & ~bare;
      if (!covered || !keeps) return;
      const PlateReader::Reading then = old(x, y);
      const auto lit = [&](int level) { return int{to_byte(lesser(static_cast<float>(level) * gain, 255.0F))}; };
      if (then.inside && then.bare)
        plate[y * map_side + x] =
            make_pixel(lit(red_of(then.colour)), lit(green_of(then.colour)), lit(blue_of(then.colour))) | bare;
    });
    take_view(team, job.workspace.pyramid, area, background.view);
    team.once([&] {
      background.plate = 1 - background.plate;
      background.area = area;
      background.age = 0;
    });
  }
};

}  // namespace saccade::tracking
