#pragma once

#include "core/tracking/likelihood.hpp"
#include "core/tracking/redetection.hpp"
#include "core/tracking/shape.hpp"

namespace saccade::tracking {

/// One target's particles, as an array for each quantity.
class Particles {
 public:
  /// Shapes are in steps from the target's own, along each ShapeAxis.
  enum Quantity : std::uint8_t { x, y, velocity_x, velocity_y, shape, quantities = shape + shape_axes };

  [[nodiscard]] SACCADE_HD static constexpr std::size_t floats(int count) {
    return static_cast<std::size_t>(count) * (dots_at + sizeof(ParticleDot) / sizeof(float));
  }

  SACCADE_HD Particles(const Scene& scene, int slot)
      : count_(scene.tuning.particles), data_(scene.particles + slot * floats(count_)) {}

  [[nodiscard]] SACCADE_HD int count() const { return count_; }
  /// As resampled, between frames.
  [[nodiscard]] SACCADE_HD float* resting(int quantity) const { return data_ + quantity * count_; }
  /// As predicted for this frame.
  [[nodiscard]] SACCADE_HD float* moved(int quantity) const { return resting(quantities + quantity); }
  [[nodiscard]] SACCADE_HD float* weights() const { return resting(weights_at); }
  [[nodiscard]] SACCADE_HD std::uint32_t* tally() const { return reinterpret_cast<std::uint32_t*>(resting(tally_at)); }
  [[nodiscard]] SACCADE_HD ParticleDot* dots() const { return reinterpret_cast<ParticleDot*>(resting(dots_at)); }

 private:
  static constexpr int weights_at = 2 * quantities;
  static constexpr int tally_at = weights_at + 1;
  static constexpr int dots_at = tally_at + 1;

  int count_;
  float* data_;
};

/// Weights are summed as integers, whose sum has no order. max_particles of the heaviest just fit a signed word.
SACCADE_HD std::uint32_t whole_weight(float weight) {
  return static_cast<std::uint32_t>(static_cast<int>(weight * 32767));
}

/// Moves each particle by its velocity and by noise. Stale particles first start again from the target's pose.
struct MoveParticles {
  static constexpr const char* name = "move particles";
  static constexpr int parts = 8;
  static constexpr int threads = 256;
  struct Scratch {};

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch&) {
    const TargetState& state = job.target.state;
    const Particles particles(job.scene, job.slot);
    const int first = particles.count() * job.part / parts;
    const int count = particles.count() * (job.part + 1) / parts - first;
    if (state.scattered) {
      const float start[Particles::quantities] = {state.pose.centre.x, state.pose.centre.y, state.velocity.x,
                                                  state.velocity.y};
      unrolled<Particles::quantities>([&](int quantity) {
        team.for_each(count, [&](int index) { particles.resting(quantity)[first + index] = start[quantity]; });
      });
    }
    const float stride = state.pose.size() * job.scene.tuning.motion;
    team.for_each(count, [&](int index) {
      const int particle = first + index;
      const RandomWords random = state.random(particle, 0);
      const float spread = stride * (uniform(random.d) < recipe::far_share ? recipe::far_spread : recipe::near_spread);
      const auto step = [&](int place, int velocity, float noise) {
        const float speed = particles.resting(velocity)[particle];
        particles.moved(place)[particle] = particles.resting(place)[particle] + speed + noise;
        particles.moved(velocity)[particle] = speed + recipe::velocity_rate * noise;
      };
      step(Particles::x, Particles::velocity_x, spread * bell(random.a));
      step(Particles::y, Particles::velocity_y, spread * bell(random.b));
      const auto reshape = [&](int axis, float noise) {
        particles.moved(Particles::shape + axis)[particle] =
            particles.resting(Particles::shape + axis)[particle] + noise;
      };
      reshape(scale_axis, recipe::scale_spread * triangle(random.c));
      reshape(aspect_axis, recipe::aspect_spread * triangle(random.c >> 16));
      reshape(angle_axis, recipe::angle_spread * triangle(random.d));
    });
  }
};

/// Weighs the particles by the predicted window's likelihood, finds their heaviest mode and climbs to its peak.
/// Then it decides which further looks this frame takes.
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
    TargetState& state = job.target.state;
    const Window& window = job.target.windows[predicted_look];
    const Particles particles(job.scene, job.slot);
    weigh(team, job, particles, scratch);
    Vec2 velocity{};
    int entry = find_mode(team, particles, scratch, velocity);
    const bool no_particles = job.scene.ablation.no_particles;
    if (no_particles)
      entry =
          team.best(map_side * map_side, [&](int at) { return window.likelihood[at / map_side][at % map_side]; }).index;

    team.once([&] {
      Look& look = state.looks[predicted_look];
      look.sighting = climb(state, window, look.pose, entry % map_side, entry / map_side);
      const Vec2 surprise = look.sighting.pose.centre - look.pose.centre;
      state.mode_velocity = no_particles ? state.velocity + surprise * recipe::velocity_rate : velocity;
      if (length(surprise) > recipe::recentre_distance * state.pose.size()) {
        state.looks[recentred_look] = {true, look.sighting.pose, look.sighting};
      }
      const bool doubtful =
          state.track.state == TrackState::lost || quality_of(state, look.sighting) < recipe::search_quality;
      if (doubtful && !job.scene.ablation.no_redetection) state.search = plan_search(state, job.scene.pyramid);
    });
  }

 private:
  /// Leaves each particle's entry of the map in its tally, and its weight.
  template <class Team>
  SACCADE_HD static void weigh(Team& team, const Job& job, const Particles& particles, Scratch& scratch) {
    const auto& map = job.target.windows[predicted_look].likelihood;
    // A particle next to a narrow peak counts as on it. The map's border stands for everything beyond it.
    team.for_each(map_side * map_side, [&](int entry) { scratch.dilated[entry] = -0.2F; });
    team.for_grid(map_side - 2, map_side - 2, [&](int x, int y) {
      float most = map[y][x];
      unrolled<9>([&](int neighbour) { most = greater(most, map[y + neighbour / 3][x + neighbour % 3]); });
      scratch.dilated[(y + 1) * map_side + x + 1] = most;
    });
    const MapProjection project = job.target.state.projection(predicted_look);
    team.for_each(particles.count(), [&](int particle) {
      const Vec2 place = project({particles.moved(Particles::x)[particle], particles.moved(Particles::y)[particle]});
      const auto nearest = [](float exact) { return static_cast<int>(clamp(exact + 0.5F, 0.0F, map_side - 1.0F)); };
      const int entry = nearest(place.y) * map_side + nearest(place.x);
      particles.tally()[particle] = static_cast<std::uint32_t>(entry);
      particles.weights()[particle] = scratch.dilated[entry];
    });
    const float peak = team.best(particles.count(), [&](int particle) { return particles.weights()[particle]; }).value;
    const float sharpness = recipe::sharpness / greater(peak, 0.5F);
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
  const Particles particles(job.scene, job.slot);
  const auto sums = team.sum(particles.count(), [&](int particle) {
    Sums<2 * shape_axes> terms;
    unrolled<shape_axes>([&](int axis) {
      const float steps = particles.moved(Particles::shape + axis)[particle];
      terms[2 * axis] = shape_likelihood(job.target.shapes[axis], steps);
      terms[2 * axis + 1] = terms[2 * axis] * steps;
    });
    return terms;
  });
  Sums<shape_axes> steps;
  unrolled<shape_axes>([&](int axis) { steps[axis] = sums[2 * axis + 1] / sums[2 * axis]; });
  return steps;
}

/// Draws the next frame's particles in proportion to their weights, systematically: at equal spacing from one
/// random offset.
struct ResampleParticles {
  static constexpr const char* name = "resample";
  static constexpr int parts = 1;
  static constexpr int threads = 256;
  struct Scratch {};

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch&) {
    const TargetState& state = job.target.state;
    const Particles particles(job.scene, job.slot);
    const int count = particles.count();
    team.for_each(count, [&](int particle) {
      const float weight = particles.weights()[particle];
      particles.dots()[particle] = {particles.moved(Particles::x)[particle], particles.moved(Particles::y)[particle],
                                    weight};
      float joint = weight;
      unrolled<shape_axes>([&](int axis) {
        joint *= shape_likelihood(job.target.shapes[axis], particles.moved(Particles::shape + axis)[particle]);
      });
      particles.weights()[particle] = joint;
    });
    if (state.scattered) return;

    const float heaviest = team.best(count, [&](int particle) { return particles.weights()[particle]; }).value;
    team.for_each(count, [&](int particle) {
      particles.tally()[particle] = whole_weight(particles.weights()[particle] / heaviest);
    });
    team.accumulate(particles.tally(), count);
    const std::uint32_t* tally = particles.tally();
    const double spacing = static_cast<double>(tally[count - 1]) / count;
    const double offset = uniform(state.random(0, 2).a);
    team.for_each_in_turn(count, [&](int particle) {
      const auto mark = static_cast<std::uint32_t>((particle + offset) * spacing);
      int parent = 0;
      for (int span = count; span > 1; span -= span / 2) parent += tally[parent + span / 2 - 1] <= mark ? span / 2 : 0;
      unrolled<Particles::shape>(
          [&](int quantity) { particles.resting(quantity)[particle] = particles.moved(quantity)[parent]; });
      unrolled<shape_axes>([&](int axis) {
        particles.resting(Particles::shape + axis)[particle] =
            recipe::shape_momentum * particles.moved(Particles::shape + axis)[parent];
      });
    });
  }
};

}  // namespace saccade::tracking
