#pragma once

#include "core/image/sampler.hpp"
#include "core/tracking/surface/votes.hpp"

// A quad's sides as edges in the picture, which is all that holds on a playing screen or a blank card. Probes across
// each side find the peaks of the gradient, and those on the straight line through the most of them vote.
namespace saccade::tracking::surface {

/// A side's edge in the frame, if the shape is right.
struct EdgeLine {
  Vec2 ends[2];
  Vec2 inward;  ///< Of unit length.

  [[nodiscard]] SACCADE_HD static EdgeLine of(const Corners& shape, const Side& side, int index) {
    const Perspective map = Perspective::onto(shape);
    const Vec2 along = unit_corner((index + 1) % 4) - unit_corner(index);
    const Vec2 inward{-along.y, along.x};
    const auto end = [&](Vec2 corner, float inset) {
      return map(is_before_horizon(map, corner + inward * inset) ? corner + inward * inset : corner);
    };
    const Vec2 from = end(unit_corner(index), side.insets[0]);
    const Vec2 to = end(unit_corner(index) + along, side.insets[1]);
    const Vec2 way = (to - from) * ((shape.area() > 0 ? 1.0F : -1.0F) / (length(to - from) + 1e-6F));
    return {{from, to}, {-way.y, way.x}};
  }

  /// How far along the side a probe lies. They keep off the corners, which are often rounded.
  [[nodiscard]] SACCADE_HD static float share_at(int probe) {
    return 0.04F + 0.92F * (static_cast<float>(probe) + 0.5F) / side_probes;
  }
};

class EdgeFinder {
 public:
  /// Gives side_probes votes for each side.
  template <class Team>
  SACCADE_HD void vote(Team& team, const Pyramid& frame, const Side* sides, const Pass& pass, Vote* votes) {
    team.for_each_in_turn(probes, [&](int at) {
      probe(team, frame, sides[at / side_probes], at / side_probes, at % side_probes, pass, probes_[at]);
    });
    team.for_each_in_turn(4 * lines, [&](int at) {
      const int line = at % lines;
      if (sides[at / lines].is_usable) scores_[at / lines][line] = score(probes_ + at / lines * side_probes, line);
    });
    team.for_each_in_turn(4, [&](int side) {
      int best = 0;
      for (int line = 1; line < lines && sides[side].is_usable; ++line)
        best = scores_[side][line] > scores_[side][best] ? line : best;
      cast(probes_ + side * side_probes, best, votes + side * side_probes);
    });
  }

 private:
  static constexpr int probes = 4 * side_probes;
  static constexpr int places = 2 * widest_reach + 1;
  static constexpr int lines = places * places;

  struct Probe {
    Vec2 place;
    Vec2 inward;
    float pitch;
    bool is_used;
    float strengths[places];  ///< From 0 to 1 at each peak, and 0 elsewhere.
    float peaks[places];      ///< Where each one lies exactly, as an index.
    float greys[places + 4];  ///< From outside to inside, with two more at each end.
  };

  /// The peak of a probe that is nearest a line.
  struct Hit {
    int index;
    float worth;
  };

  template <class Team>
  SACCADE_HD static void probe(Team& team, const Pyramid& frame, const Side& side, int index, int number,
                               const Pass& pass, Probe& probe) {
    const EdgeLine line = EdgeLine::of(pass.corners, side, index);
    probe = {mix(line.ends[0], line.ends[1], EdgeLine::share_at(number)), line.inward, 1, false, {}, {}, {}};
    // A blurred edge has a peak only at a level where it is narrow.
    const float blur = fabsf(dot(pass.blur_at(mix(line.ends[0], line.ends[1], 0.5F)), line.inward));
    const int level = level_within(0.7F * blur, pass.level, frame.levels - 1);
    probe.pitch = pitch_of(level);
    const float border = 2 * probe.pitch;
    probe.is_used = side.is_usable && probe.place.x > border && probe.place.y > border &&
                    probe.place.x < static_cast<float>(frame.width) - border &&
                    probe.place.y < static_cast<float>(frame.height) - border;
    if (!probe.is_used) return;

    constexpr int samples = places + 4;
    const Vec2 along = (line.ends[1] - line.ends[0]) * (1.0F / (3 * side_probes));
    const Sampler sampler = Sampler::on_lattice(team, frame, probe.place, line.inward * probe.pitch, along, level,
                                                {0.5F * (samples - 1), 1});
    float lanes[3][samples];
    for (int at = 0; at < samples; ++at) {
      unrolled<3>([&](int lane) { lanes[lane][at] = sampler(at, lane).grey; });
      probe.greys[at] = (lanes[0][at] + lanes[1][at] + lanes[2][at]) / 3;
    }
    const float* greys = probe.greys;
    const int steadier = side.flanks[0].spread < side.flanks[1].spread ? 0 : 1;
    const Flank& flank = side.flanks[steadier];
    for (int at = 0; at < places; ++at) {
      const float sign = greys[at + 3] > greys[at + 1] ? 1.0F : -1.0F;
      const float before = sign * (greys[at + 2] - greys[at]);
      const float rise = sign * (greys[at + 3] - greys[at + 1]);
      const float after = sign * (greys[at + 4] - greys[at + 2]);
      // Texture seldom rises alike in all three lanes.
      float least = rise;
      unrolled<3>([&](int lane) { least = lesser(least, sign * (lanes[lane][at + 3] - lanes[lane][at + 1])); });
      least = mix(least, rise, parameters::lane_mix);
      if (least < parameters::faint_edge || rise < before || rise <= after) continue;
      const float strangeness = (greys[at + 4 * steadier] - flank.grey) /
                                (parameters::flank_spreads * flank.spread + parameters::flank_slack);
      probe.strengths[at] = least / (least + parameters::edge_contrast) *
                            (sign * side.polarity < 0 ? parameters::flipped_edge : 1) *
                            mix(parameters::strange_edge, 1.0F, decay(square(strangeness)));
      probe.peaks[at] = static_cast<float>(at) + parabola_peak(before, rise, after);
    }
  }

  /// A line is numbered by the indices at which it meets the two ends.
  [[nodiscard]] SACCADE_HD static Hit hit(const Probe& probe, int number, int line) {
    const int far_end = line / places;
    const float crossing =
        mix(static_cast<float>(line % places), static_cast<float>(far_end), EdgeLine::share_at(number));
    const int below = lesser(static_cast<int>(crossing), places - 2);
    const auto at = [&](int index) {
      return Hit{index, probe.strengths[index] * greater(1 - square(probe.peaks[index] - crossing), 0.0F)};
    };
    return at(below).worth >= at(below + 1).worth ? at(below) : at(below + 1);
  }

  [[nodiscard]] SACCADE_HD static float score(const Probe* side, int line) {
    float sum = 0;
    for (int number = 0; number < side_probes; ++number) sum += hit(side[number], number, line).worth;
    const int near_end = line % places - widest_reach;
    const int far_end = line / places - widest_reach;
    return sum / side_probes -
           0.5F * parameters::line_cost * static_cast<float>(near_end * near_end + far_end * far_end);
  }

  /// A vote's axis points to the brighter side.
  SACCADE_HD static void cast(const Probe* side, int line, Vote* votes) {
    for (int number = 0; number < side_probes; ++number) {
      const Probe& probe = side[number];
      const Hit found = hit(probe, number, line);
      votes[number] = {probe.place, {}, probe.inward, {0, 0}, probe.is_used ? 1.0F : 0.0F, 0, 0, {}, {}};
      if (found.worth <= 0) continue;
      votes[number].shift = probe.inward * ((probe.peaks[found.index] - widest_reach) * probe.pitch);
      const float* greys = probe.greys + found.index;
      votes[number].axis = probe.inward * (greys[3] > greys[1] ? 1.0F : -1.0F);
      votes[number].flanks[0] = greys[0];
      votes[number].flanks[1] = greys[4];
      votes[number].sureness[0] = 1 / (parameters::edge_error * probe.pitch);
      votes[number].belief = ramp(probe.strengths[found.index], parameters::weak_peak, parameters::sure_peak);
    }
  }

  Probe probes_[probes];
  float scores_[4][lines];
};

}  // namespace saccade::tracking::surface
