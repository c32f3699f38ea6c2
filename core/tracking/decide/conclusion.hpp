#pragma once

#include "core/tracking/decide/movement.hpp"
#include "core/tracking/decide/state_machine.hpp"
#include "core/tracking/search/particle_weights.hpp"

namespace saccade::tracking {

/// Judges the sighting, moves the target and reports its track.
struct Conclude {
  static constexpr const char* name = "conclude";
  static constexpr int parts = 1;
  static constexpr int threads = 512;
  struct Scratch {};

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch&) {
    const Sums<shape_axes> shape = estimate_shape(team, job);
    TargetState& state = job.target.state;
    Findings& found = job.target.found;
    const Sums<2> others = team.sum(neighbour_count(job), [&](int index) {
      const Claim claim = neighbour(job, index, found.refinement.match);
      return Sums<2>{crosses(claim, state) ? 1.0F : 0, holds(claim, state, found.choice.sighting.pose) ? 1.0F : 0};
    });
    team.once([&] {
      const bool was_lost = state.lost();
      const bool crossing = others[0] > 0;
      const bool taken = others[1] > 0;
      judge(state, found, taken);
      found.lesson = {};
      if (taken || state.lost()) {
        coast(job, crossing, taken);
      } else {
        follow(job, shape, was_lost);
        learn(job, state);
      }
      if (!crossing) steer(state);
      Team::publish(job.workspace.tracks[job.slot],
                    {0, state.reported, clamp(state.quality, 0.0F, 1.0F), state.standing.state});
    });
  }

 private:
  SACCADE_HD static void judge(TargetState& state, const Findings& found, bool taken) {
    Sighting sighting = found.choice.sighting;
    sighting.match = found.refinement.match;
    sighting.novelty = found.novelty;
    if (state.updates == 0) set_standard(state.typical, sighting, found);
    const float quality = quality_of(state, sighting);
    if (found.continuity < recipe::cut_continuity && quality < recipe::cut_drop * state.quality)
      state.standing = standing_after_cut(state.standing);
    state.doubt = mix(state.doubt, doubt_of(found), state.lost() ? 0.5F : recipe::doubt_rate);
    const float doubted =
        recipe::doubt_share * ramp(state.doubt, recipe::doubt_from, recipe::doubt_from + recipe::doubt_span);
    state.quality = taken ? 0 : quality_of(state, sighting) * (1 - doubted);

    const bool same_guess = length(sighting.pose.centre - state.guess.pose.centre) < sighting.pose.size();
    state.standing = standing_after(state.standing, {state.quality, evidence_bar(state, sighting.pose), same_guess});
  }

  /// The first sighting sets the standard, unless it is unlike the first view: the target may already have gone.
  SACCADE_HD static void set_standard(Typical& typical, const Sighting& sighting, const Findings& found) {
    const float doubt = 1 - ramp(sighting.match, recipe::excuse_match + recipe::excuse_span, recipe::novel_view);
    typical.response = greater(sighting.response, recipe::first_response * doubt);
    typical.contrast = greater(sighting.contrast, recipe::first_contrast * doubt);
    typical.likeness = greater(sighting.likeness, doubt);
    typical.margin = sighting.contrast - found.runner_up.contrast;
    typical.blob = found.blob;
  }

  SACCADE_HD static void steer(TargetState& state) {
    Course& course = state.course;
    // A jump to where the target was found again says nothing of its speed.
    const Vec2 step = state.scattered ? state.velocity : course.velocity + state.pose.centre - course.place;
    course = {state.pose.centre, mix(course.velocity, step, recipe::course_rate)};
  }

  /// Sets how much the models learn from this frame, and learns what a sighting of the target is usually like.
  SACCADE_HD static void learn(const Job& job, TargetState& state) {
    Findings& found = job.target.found;
    const float sureness = ramp(state.quality, recipe::learn_from, recipe::learn_from + recipe::learn_span);
    ++state.updates;
    Typical& typical = state.typical;
    const Sighting& sighting = found.choice.sighting;
    const float plain_rate = 1 / static_cast<float>(state.updates);
    const float slow = sureness * greater(recipe::typical_rate, plain_rate);
    const float quick = sureness * greater(recipe::surroundings_rate, plain_rate);
    typical.response = mix(typical.response, sighting.response, slow);
    typical.contrast = mix(typical.contrast, sighting.contrast, slow);
    typical.likeness = mix(typical.likeness, sighting.likeness, slow);
    typical.best_response = greater(typical.best_response * (1 - recipe::lasting_rate), typical.response);
    typical.margin = mix(typical.margin, sighting.contrast - found.runner_up.contrast, quick);
    typical.blob = {mix(typical.blob.centre, found.blob.centre, quick),
                    mix(typical.blob.spread, found.blob.spread, quick)};
    typical.ground = mix(typical.ground, sighting.ground, sureness * found.known * recipe::ground_rate);
    typical.stir = mix(typical.stir, found.stir, recipe::drift_rate);
    found.lesson.weight = sureness * job.workspace.tuning.learning_rate;

    const Pose& window = found.looks[predicted_look].pose;
    const Vec2 shift = job.target.projection(predicted_look)(state.pose.centre) * 0.5F -
                       Vec2{0.5F * window_cells, 0.5F * window_cells};
    const float reshaping = fabsf(logf(state.pose.width / window.width)) +
                            fabsf(logf(state.pose.height / window.height)) + fabsf(state.pose.angle - window.angle);
    found.lesson.reuses_window = length(shift) < recipe::reuse_shift && reshaping < recipe::reuse_reshaping;
    if (found.lesson.reuses_window) found.lesson.shift = shift;
  }
};

}  // namespace saccade::tracking
