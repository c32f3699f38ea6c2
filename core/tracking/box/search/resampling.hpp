#pragma once

#include "core/tracking/particles.hpp"

namespace saccade::tracking {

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
    const Particles particles(job.workspace, job.slot);
    const int count = particles.count();
    team.for_each(count, [&](int particle) {
      const float weight = particles.weights()[particle];
      particles.dots()[particle] = {particles.moved(Particles::x)[particle], particles.moved(Particles::y)[particle],
                                    weight};
    });
    if (state.scattered) return;

    team.for_each(count,
                  [&](int particle) { particles.tally()[particle] = whole_weight(particles.weights()[particle]); });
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
    });
  }
};

}  // namespace saccade::tracking
