#pragma once

#include "core/tracking/decide/limits.hpp"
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
    const Sums<2> others = team.sum(job.workspace.target_count, [&](int slot) {
      return Sums<2>{crosses(job, slot) ? 1.0F : 0, holds(job, slot, job.target.found.choice.sighting.pose) ? 1.0F : 0};
    });
    team.once([&] {
      TargetState& state = job.target.state;
      const bool was_lost = state.lost();
      const bool crossing = others[0] > 0;
      const bool taken = others[1] > 0;
      judge(state, job.target.found, taken);
      if (taken || state.lost()) {
        coast(job, state, crossing);
      } else {
        follow(job, state, shape, was_lost);
        learn(job, state);
      }
      if (!crossing) steer(state);
      job.workspace.tracks[job.slot] = {0, state.reported, clamp(state.quality, 0.0F, 1.0F), state.standing.state};
    });
  }

 private:
  SACCADE_HD static void judge(TargetState& state, const Findings& found, bool taken) {
    Sighting sighting = found.choice.sighting;
    sighting.match = found.refinement.match;
    if (state.updates == 0) state.typical = first_standard(sighting, found.margin);
    if (found.continuity < recipe::cut_continuity && quality_of(state, sighting) < recipe::cut_drop * state.quality) {
      state.standing = standing_after_cut(state.standing);
    }
    const float quality = state.lost() ? stranger_quality(state, sighting) : quality_of(state, sighting);
    state.quality = taken ? 0 : quality;
    const bool same_guess = length(sighting.pose.centre - state.guess.pose.centre) < sighting.pose.size();
    state.standing = standing_after(state.standing, {state.quality, evidence_bar(state, sighting.pose), same_guess});
  }

  /// The first sighting sets the standard, unless it is unlike the first view: the target may already have gone.
  SACCADE_HD static Typical first_standard(const Sighting& sighting, float margin) {
    const float doubt = 1 - ramp(sighting.match, recipe::doubted_first_match, recipe::sure_first_match);
    return {greater(sighting.response, recipe::first_response * doubt),
            greater(sighting.contrast, recipe::first_contrast * doubt), margin,
            greater(sighting.likeness, recipe::first_likeness * doubt)};
  }

  SACCADE_HD static void steer(TargetState& state) {
    Course& course = state.course;
    // A jump to where the target was found again says nothing of its speed.
    const Vec2 step = state.scattered ? state.velocity : course.velocity + state.pose.centre - course.place;
    course = {state.pose.centre, mix(course.velocity, step, recipe::course_rate)};
  }

  SACCADE_HD static void coast(const Job& job, TargetState& state, bool crossing) {
    Findings& found = job.target.found;
    const Pose predicted = crossing ? state.pose.at(state.course.place) : found.looks[predicted_look].pose;
    state.pose = bounded(mix_poses(predicted, state.usual.at(predicted.centre), recipe::relax_rate), state.first,
                         job.workspace.pyramid);
    state.velocity = crossing ? state.course.velocity : state.velocity * recipe::coast_damping;
    found.lesson.weight = 0;
    state.scattered = true;
    state.guess = {bounded(mix_poses(found.choice.sighting.pose, found.refinement.pose, found.refinement.trust),
                           state.first, job.workspace.pyramid),
                   found.refinement.match};
    state.reported =
        box_of(state.quality > recipe::guess_quality ? state.pose.at(state.guess.pose.centre) : state.pose);
  }

  SACCADE_HD static void follow(const Job& job, TargetState& state, const Sums<shape_axes>& shape, bool was_lost) {
    Findings& found = job.target.found;
    const float caution = powf(clamp(state.quality, 0.0F, 1.0F), recipe::shape_caution);
    Pose pose = found.choice.sighting.pose;
    unrolled<shape_axes>([&](int axis) {
      found.lesson.shape_step[axis] = clamp(shape[axis], -recipe::shape_limit, recipe::shape_limit) * caution;
      pose = stepped(pose, axis, found.lesson.shape_step[axis]);
    });
    const float pull =
        powf(state.first.width * pose.height / (state.first.height * pose.width), recipe::aspect_pull / 2);
    pose = pose.scaled(pull, 1 / pull);
    pose.angle = mix(pose.angle - recipe::angle_pull * sinf(pose.angle), found.refinement.pose.angle,
                     found.refinement.trust * recipe::angle_feedback);
    state.pose = bounded(mix_poses(pose, found.refinement.pose, found.refinement.trust * recipe::match_feedback),
                         state.first, job.workspace.pyramid);
    state.scattered = found.choice.redetected() || was_lost;
    state.velocity = found.choice.redetected() ? Vec2{0, 0} : found.weighing.velocity;
    const Pose seen = bounded(mix_poses(state.pose, found.refinement.pose, found.refinement.trust), state.first,
                              job.workspace.pyramid);
    report(visible_part(box_of(seen), job.workspace.pyramid), state.reported);
  }

  /// Sets how much the models learn from this frame, and learns what a sighting of the target is usually like.
  SACCADE_HD static void learn(const Job& job, TargetState& state) {
    Findings& found = job.target.found;
    const float sureness = ramp(state.quality, recipe::learn_from, recipe::learn_from + recipe::learn_span);
    ++state.updates;
    const float rate = sureness * greater(recipe::typical_rate, 1 / static_cast<float>(state.updates));
    state.typical.response = mix(state.typical.response, found.choice.sighting.response, rate);
    state.typical.contrast = mix(state.typical.contrast, found.choice.sighting.contrast, rate);
    state.typical.likeness = mix(state.typical.likeness, found.choice.sighting.likeness, rate);
    state.usual = mix_poses(state.usual, state.pose, sureness * recipe::usual_rate);
    state.typical.margin = mix(state.typical.margin, found.margin,
                               sureness * greater(recipe::margin_rate, 1 / static_cast<float>(state.updates)));
    found.lesson.weight = sureness * job.workspace.tuning.learning_rate;
  }

  /// A change smaller than the measurement's own noise is not reported, so that a still target has a still box.
  SACCADE_HD static void report(const Box& measured, Box& reported) {
    const Vec2 growth{measured.width - reported.width, measured.height - reported.height};
    const Vec2 shift = Vec2{measured.x - reported.x, measured.y - reported.y} + growth * 0.5F;
    if (length(shift) > recipe::reported_shift || length(growth) > recipe::reported_growth) reported = measured;
  }
};

}  // namespace saccade::tracking
