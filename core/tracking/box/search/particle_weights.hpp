#pragma once

#include "core/tracking/box/models/shape.hpp"
#include "core/tracking/box/search/likelihood.hpp"
#include "core/tracking/box/search/redetection.hpp"
#include "core/tracking/particles.hpp"

namespace saccade::tracking {

/// Weighs the particles by the predicted window's likelihood, finds their heaviest mode and climbs to its peak.
/// Then it decides which further search windows this frame takes.
struct WeighParticles {
  static constexpr const char* name = "weigh particles";
  static constexpr int parts = 1;
  static constexpr int threads = 1024;
  static constexpr int bins = map_side / 2;

  struct Scratch {
    float dilated[map_side * map_side];
    std::uint32_t density[bins + 2][bins + 2];
  };

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch& scratch) {
    const TargetState& state = job.target.state;
    FrameResults& found = job.target.found;
    const Window& window = job.target.windows[predicted_window];
    const Particles particles(job.workspace, job.slot);
    weigh(team, job, particles, scratch);
    Vec2 velocity{};
    int entry = find_mode(team, particles, scratch, velocity);
    const bool no_particles = job.workspace.ablation.no_particles;
    if (no_particles)
      entry =
          team.best(map_side * map_side, [&](int at) { return window.likelihood[at / map_side][at % map_side]; }).index;

    team.once([&] {
      SearchWindow& searched = found.search_windows[predicted_window];
      searched.candidate = climb(state, window, searched.pose, entry % map_side, entry / map_side);
      const Vec2 surprise = searched.candidate.pose.centre - searched.pose.centre;
      found.weighing.velocity = no_particles ? state.velocity + surprise * parameters::velocity_rate : velocity;
      if (length(surprise) > parameters::recentre_distance * state.pose.size()) {
        found.search_windows[recentred_window] = {true, searched.candidate.pose, searched.candidate};
      }
      const bool doubtful = state.lost() || quality_of(state, searched.candidate) < parameters::search_quality;
      if (doubtful && !job.workspace.ablation.no_redetection)
        found.weighing.search = plan_search(state, state.status.weak_frames, job.workspace.pyramid);
    });
  }

 private:
  /// Leaves each particle's entry of the map in its tally, and its weight.
  template <class Team>
  SACCADE_HD static void weigh(Team& team, const Job& job, const Particles& particles, Scratch& scratch) {
    const auto& map = job.target.windows[predicted_window].likelihood;
    // A particle next to a narrow peak counts as on it. The map's border stands for everything beyond it.
    team.for_each(map_side * map_side, [&](int entry) { scratch.dilated[entry] = 0; });
    team.for_grid(map_side - 2, map_side - 2, [&](int x, int y) {
      float most = map[y][x];
      unrolled<9>([&](int neighbour) { most = greater(most, map[y + neighbour / 3][x + neighbour % 3]); });
      scratch.dilated[(y + 1) * map_side + x + 1] = most;
    });
    const MapProjection project = job.target.projection(predicted_window);
    team.for_each(particles.count(), [&](int particle) {
      const Vec2 point{particles.moved(Particles::x)[particle], particles.moved(Particles::y)[particle]};
      const Vec2 place = project(point);
      const auto nearest = [](float exact) { return static_cast<int>(clamp(exact + 0.5F, 0.0F, map_side - 1.0F)); };
      const int entry = nearest(place.y) * map_side + nearest(place.x);
      particles.tally()[particle] = static_cast<std::uint32_t>(entry);
      particles.weights()[particle] = scratch.dilated[entry];
    });
    const float peak = team.best(particles.count(), [&](int particle) { return particles.weights()[particle]; }).value;
    const float sharpness = parameters::sharpness / greater(peak, parameters::least_response);
    team.for_each(particles.count(), [&](int particle) {
      particles.weights()[particle] = decay(sharpness * (peak - particles.weights()[particle]));
    });
  }

  /// Returns the entry of the best particle in the heaviest 3x3 bins, and gives those bins' mean velocity.
  template <class Team>
  SACCADE_HD static int find_mode(Team& team, const Particles& particles, Scratch& scratch, Vec2& velocity) {
    const auto bin_x = [&](int particle) { return static_cast<int>(particles.tally()[particle] % map_side / 2); };
    const auto bin_y = [&](int particle) { return static_cast<int>(particles.tally()[particle] / map_side / 2); };
    team.for_grid(bins + 2, bins + 2, [&](int x, int y) { scratch.density[y][x] = 0; });
    team.for_each_in_turn(particles.count(), [&](int particle) {
      Team::add(scratch.density[bin_y(particle) + 1][bin_x(particle) + 1], whole_weight(particles.weights()[particle]));
    });
    const int mode = team.best(bins * bins,
                               [&](int bin) {
                                 std::uint32_t sum = 0;
                                 unrolled<9>([&](int neighbour) {
                                   sum += scratch.density[bin / bins + neighbour / 3][bin % bins + neighbour % 3];
                                 });
                                 return static_cast<float>(static_cast<int>(sum));
                               })
                         .index;
    const auto weight_in_mode = [&](int particle) {
      const int across = bin_x(particle) - mode % bins;
      const int down = bin_y(particle) - mode / bins;
      const float weight = particles.weights()[particle];
      return across * across + down * down <= 2 ? weight : 0;
    };
    const auto sums = team.sum(particles.count(), [&](int particle) {
      const float weight = weight_in_mode(particle);
      return Sums<3>{weight * particles.moved(Particles::velocity_x)[particle],
                     weight * particles.moved(Particles::velocity_y)[particle], weight};
    });
    velocity = Vec2{sums[0], sums[1]} * (1 / sums[2]);
    return static_cast<int>(particles.tally()[team.best(particles.count(), weight_in_mode).index]);
  }
};

/// The particles' mean step along each ShapeAxis, weighted by that axis's likelihood.
template <class Team>
SACCADE_HD Sums<shape_axes> estimate_shape(Team& team, const Job& job) {
  const Particles particles(job.workspace, job.slot);
  const auto sums = team.sum(particles.count(), [&](int particle) {
    Sums<2 * shape_axes> terms;
    unrolled<shape_axes>([&](int axis) {
      const float steps = particles.steps(axis)[particle];
      terms[2 * axis] = shape_likelihood(job.target.shapes[axis], steps);
      terms[2 * axis + 1] = terms[2 * axis] * steps;
    });
    return terms;
  });
  Sums<shape_axes> steps;
  unrolled<shape_axes>([&](int axis) { steps[axis] = sums[2 * axis + 1] / sums[2 * axis]; });
  return steps;
}

}  // namespace saccade::tracking
