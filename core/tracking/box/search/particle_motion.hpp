#pragma once

#include "core/tracking/particles.hpp"

namespace saccade::tracking {

/// Moves each particle by its velocity and by noise, and gives it a change of shape.
/// Stale particles first start again from the target's pose.
struct MoveParticles {
  static constexpr const char* name = "move particles";
  static constexpr int parts = 8;
  static constexpr int threads = 256;
  struct Scratch {};

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch&) {
    const TargetState& state = job.target.state;
    const Particles particles(job.workspace, job.slot);
    const int first = particles.count() * job.part / parts;
    const int count = particles.count() * (job.part + 1) / parts - first;
    if (state.scattered) {
      const float start[] = {state.pose.centre.x, state.pose.centre.y, state.velocity.x, state.velocity.y};
      unrolled<Particles::shape>([&](int quantity) {
        team.for_each(count, [&](int index) { particles.resting(quantity)[first + index] = start[quantity]; });
      });
    }
    const float stride = state.pose.size() * job.workspace.tuning.motion;
    team.for_each(count, [&](int index) {
      const int particle = first + index;
      const RandomWords random = state.random(particle, 0);
      const float spread =
          stride * (uniform(random.d) < parameters::far_share ? parameters::far_spread : parameters::near_spread);
      const auto step = [&](int place, int velocity, float noise) {
        const float speed = particles.resting(velocity)[particle];
        particles.moved(place)[particle] = particles.resting(place)[particle] + speed + noise;
        particles.moved(velocity)[particle] = speed + parameters::velocity_rate * noise;
      };
      step(Particles::x, Particles::velocity_x, spread * bell(random.a));
      step(Particles::y, Particles::velocity_y, spread * bell(random.b));
      particles.steps(scale_axis)[particle] = parameters::scale_spread * triangle(random.c);
      particles.steps(aspect_axis)[particle] = parameters::aspect_spread * triangle(random.c >> 16);
      particles.steps(angle_axis)[particle] = parameters::angle_spread * triangle(random.d);
    });
  }
};

}  // namespace saccade::tracking
