#pragma once

#include "core/tracking/box/decide/limits.hpp"
#include "core/tracking/box/models/shape.hpp"

// Where a target goes once its candidate has been judged.
namespace saccade::tracking {

/// A change smaller than the measurement's own noise is not reported, so that a still target has a still box.
SACCADE_HD void report(const Box& measured, Box& reported) {
  const Vec2 growth{measured.width - reported.width, measured.height - reported.height};
  const Vec2 shift = Vec2{measured.x - reported.x, measured.y - reported.y} + growth * 0.5F;
  if (length(shift) > parameters::reported_shift || length(growth) > parameters::reported_growth) reported = measured;
}

/// How the blob differs from its usual self, as far as the colours and the candidate can be trusted.
SACCADE_HD Blob blob_change(const TargetState& state, const FrameResults& found) {
  const auto limited = [&](Vec2 change) {
    return Vec2{clamp(change.x, -0.5F, 0.5F), clamp(change.y, -0.5F, 0.5F)} *
           (state.colour_trust() * lesser(state.quality, 1.0F));
  };
  return {limited(found.blob.centre - state.typical.blob.centre),
          limited(found.blob.spread - state.typical.blob.spread)};
}

/// Moves a target that is seen to its candidate. `steps` is the particles' change of shape.
SACCADE_HD void follow(const Job& job, const Sums<shape_axes>& steps, bool was_lost) {
  TargetState& state = job.target.state;
  FrameResults& found = job.target.found;
  const Pyramid& frame = job.workspace.pyramid;
  const Blob change = blob_change(state, found);
  const float caution = clamp(state.quality, 0.0F, 1.0F);
  float* taken = found.lesson.shape_step;
  taken[scale_axis] = caution * steps[scale_axis] +
                      parameters::blob_rate * (change.spread.x + change.spread.y) / 2 / parameters::scale_step;
  taken[aspect_axis] = caution * steps[aspect_axis] +
                       parameters::blob_rate * (change.spread.x - change.spread.y) / parameters::aspect_step;
  taken[angle_axis] = sqrtf(caution) * steps[angle_axis];
  Pose pose = found.choice.candidate.pose;
  unrolled<shape_axes>([&](int axis) { pose = stepped(pose, axis, taken[axis]); });
  pose.centre = pose.point(change.centre * (parameters::blob_rate / 2));

  const bool unbroken = !was_lost && !found.choice.redetected();
  state.spin = unbroken ? mix(state.spin, pose.angle - state.pose.angle, parameters::spin_rate) : 0;
  state.leapt =
      !was_lost && found.choice.window_index >= first_candidate && found.refinement.match > parameters::novel_view;
  state.velocity = state.leapt ? pose.centre - state.pose.centre
                               : (found.choice.redetected() ? Vec2{0, 0} : found.weighing.velocity);
  state.scattered = !unbroken;

  const float pull =
      powf(state.first.width * pose.height / (state.first.height * pose.width), parameters::aspect_pull / 2);
  pose = pose.scaled(pull, 1 / pull);
  pose.angle -= parameters::angle_pull * sinf(pose.angle);
  const Refinement& refined = found.refinement;
  state.pose = bounded(mix_poses(pose, refined.pose, refined.trust * parameters::match_feedback), state.first, frame);
  report(visible_part(box_of(bounded(mix_poses(state.pose, refined.pose, refined.trust), state.first, frame)), frame),
         state.reported);
}

/// Lets a target that is not seen run on, and reports the best guess unless that is `taken` by something else.
SACCADE_HD void coast(const Job& job, bool crossing, bool taken) {
  TargetState& state = job.target.state;
  const FrameResults& found = job.target.found;
  const Pyramid& frame = job.workspace.pyramid;
  state.pose =
      bounded(state.pose.at(crossing ? state.course.place : found.search_windows[predicted_window].pose.centre),
              state.first, frame);
  state.velocity = crossing ? state.course.velocity : state.velocity * parameters::coast_damping;
  state.spin = 0;
  state.leapt = false;
  state.scattered = true;
  state.guess.pose = bounded(mix_poses(found.choice.candidate.pose, found.refinement.pose, found.refinement.trust),
                             state.first, frame);
  state.guess.match = found.refinement.match;
  state.reported = box_of(taken ? state.pose : state.pose.at(state.guess.pose.centre));
}

}  // namespace saccade::tracking
