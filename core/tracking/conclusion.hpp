#pragma once

#include "core/tracking/particle_filter.hpp"

namespace saccade::tracking {

/// The upright box round the ellipse that fills a pose.
SACCADE_HD Box box_of(const Pose& pose) {
  const Vec2 turn = direction(pose.angle);
  const float width = length({pose.width * turn.x, pose.height * turn.y});
  const float height = length({pose.width * turn.y, pose.height * turn.x});
  return {pose.centre.x - width / 2, pose.centre.y - height / 2, width, height};
}

SACCADE_HD Box visible_part(const Box& box, const Pyramid& frame) {
  const float left = greater(box.x, 0.0F);
  const float top = greater(box.y, 0.0F);
  return {left, top, lesser(box.x + box.width, static_cast<float>(frame.width)) - left,
          lesser(box.y + box.height, static_cast<float>(frame.height)) - top};
}

/// Keeps the centre in the frame, the aspect within three times the first, and the size between tiny and the frame's.
SACCADE_HD Pose bounded(Pose pose, const Pose& first, const Pyramid& frame) {
  const Vec2 limit{static_cast<float>(frame.width), static_cast<float>(frame.height)};
  pose.centre = {clamp(pose.centre.x, 0.0F, limit.x), clamp(pose.centre.y, 0.0F, limit.y)};
  const float size = clamp(pose.size(), lesser(10.0F, first.size()), greater(sqrtf(limit.x * limit.y), first.size()));
  const float first_aspect = first.width / first.height;
  const float elongation = sqrtf(clamp(pose.width / pose.height, first_aspect / 3, first_aspect * 3));
  return {pose.centre, size * elongation, size / elongation, pose.angle};
}

SACCADE_HD Pose mix_poses(const Pose& from, const Pose& to, float share) {
  return {mix(from.centre, to.centre, share), mix(from.width, to.width, share), mix(from.height, to.height, share),
          mix(from.angle, to.angle, share)};
}

/// Judges the sighting, moves the target and reports its track.
struct Conclude {
  static constexpr const char* name = "conclude";
  static constexpr int parts = 1;
  static constexpr int threads = 512;
  struct Scratch {};

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch&) {
    const Sums<shape_axes> shape = estimate_shape(team, job);
    team.once([&] {
      TargetState& state = job.target.state;
      const bool was_lost = state.track.state == TrackState::lost;
      const bool crossing = is_crossing(job);
      const bool taken = held_by_another(job, state.found.pose);
      judge(state, taken);
      if (taken || state.track.state == TrackState::lost) {
        coast(job, state, crossing);
      } else {
        follow(job, state, shape, was_lost);
        learn(job, state);
      }
      if (!crossing) steer(state);
      job.scene.tracks[job.slot] = state.track;
    });
  }

 private:
  SACCADE_HD static void judge(TargetState& state, bool taken) {
    Sighting& found = state.found;
    found.match = state.match;
    if (state.updates == 0) {
      // The first sighting sets the standard, unless it is unlike the first view: the target may already have gone.
      const float doubt = 1 - ramp(state.match, 0.55F, 0.75F);
      state.typical_response = greater(found.response, 0.5F * doubt);
      state.typical_contrast = greater(found.contrast, 0.4F * doubt);
      state.typical_likeness = greater(found.likeness, 0.95F * doubt);
      state.typical_margin = state.margin;
    }
    if (state.continuity < recipe::cut_continuity && quality_of(state, found) < recipe::cut_drop * state.quality) {
      // After a cut, being in the same place proves nothing.
      state.track.state = TrackState::lost;
      state.weak_frames = greater(state.weak_frames, 1);
      state.evidence = 0;
    }
    const bool was_lost = state.track.state == TrackState::lost;
    const float own_quality = was_lost ? stranger_quality(state, found) : quality_of(state, found);
    const float quality = state.quality = taken ? 0 : own_quality;
    const bool same_guess = was_lost && length(found.pose.centre - state.guess.centre) < found.pose.size();
    const float kept = same_guess ? state.evidence * (1 - recipe::evidence_decay) : 0;
    state.evidence = greater(kept + quality - evidence_bar(state, found.pose), 0.0F);
    const bool weak = was_lost ? state.evidence < recipe::resume_evidence : quality < recipe::lost_quality;
    state.weak_frames = weak ? state.weak_frames + 1 : 0;
    state.track.confidence = clamp(quality, 0.0F, 1.0F);
    state.track.state = quality >= recipe::tracking_quality ? TrackState::tracking : TrackState::uncertain;
    if (state.weak_frames >= 2) state.track.state = TrackState::lost;
  }

  SACCADE_HD static void steer(TargetState& state) {
    Course& course = state.course;
    // A jump to where the target was found again says nothing of its speed.
    const Vec2 step = state.scattered ? state.velocity : course.velocity + state.pose.centre - course.place;
    course = {state.pose.centre, mix(course.velocity, step, 0.15F)};
  }

  SACCADE_HD static void coast(const Job& job, TargetState& state, bool crossing) {
    const Pose predicted = crossing ? state.pose.at(state.course.place) : state.looks[predicted_look].pose;
    state.pose = bounded(mix_poses(predicted, state.usual.at(predicted.centre), recipe::relax_rate), state.first,
                         job.scene.pyramid);
    state.velocity = crossing ? state.course.velocity : state.velocity * recipe::coast_damping;
    state.learning = 0;
    state.scattered = true;
    state.guess =
        bounded(mix_poses(state.found.pose, state.refined, state.refined_trust), state.first, job.scene.pyramid);
    state.track.box = box_of(state.quality > recipe::guess_quality ? state.pose.at(state.guess.centre) : state.pose);
  }

  SACCADE_HD static void follow(const Job& job, TargetState& state, const Sums<shape_axes>& shape, bool was_lost) {
    const float caution = powf(clamp(state.quality, 0.0F, 1.0F), recipe::shape_caution);
    Pose pose = state.found.pose;
    unrolled<shape_axes>([&](int axis) {
      state.shape_step[axis] = clamp(shape[axis], -recipe::shape_limit, recipe::shape_limit) * caution;
      pose = stepped(pose, axis, state.shape_step[axis]);
    });
    const float pull =
        powf(state.first.width * pose.height / (state.first.height * pose.width), recipe::aspect_pull / 2);
    pose = pose.scaled(pull, 1 / pull);
    pose.angle = mix(pose.angle - recipe::angle_pull * sinf(pose.angle), state.refined.angle,
                     state.refined_trust * recipe::angle_feedback);
    state.pose = bounded(mix_poses(pose, state.refined, state.refined_trust * recipe::match_feedback), state.first,
                         job.scene.pyramid);
    state.scattered = state.redetected() || was_lost;
    state.velocity = state.redetected() ? Vec2{0, 0} : state.mode_velocity;
    const Pose seen =
        bounded(mix_poses(state.pose, state.refined, state.refined_trust), state.first, job.scene.pyramid);
    report(visible_part(box_of(seen), job.scene.pyramid), state.track.box);
  }

  /// Sets how much the models learn from this frame, and learns what a sighting of the target is usually like.
  SACCADE_HD static void learn(const Job& job, TargetState& state) {
    const float sureness = ramp(state.quality, recipe::learn_from, recipe::learn_from + recipe::learn_span);
    ++state.updates;
    const float rate = sureness * greater(recipe::typical_rate, 1 / static_cast<float>(state.updates));
    state.typical_response = mix(state.typical_response, state.found.response, rate);
    state.typical_contrast = mix(state.typical_contrast, state.found.contrast, rate);
    state.typical_likeness = mix(state.typical_likeness, state.found.likeness, rate);
    state.usual = mix_poses(state.usual, state.pose, sureness * recipe::usual_rate);
    state.typical_margin = mix(state.typical_margin, state.margin,
                               sureness * greater(recipe::margin_rate, 1 / static_cast<float>(state.updates)));
    state.learning = sureness * job.scene.tuning.learning_rate;
  }

  /// A change smaller than the measurement's own noise is not reported, so that a still target has a still box.
  SACCADE_HD static void report(const Box& measured, Box& reported) {
    const Vec2 growth{measured.width - reported.width, measured.height - reported.height};
    const Vec2 shift = Vec2{measured.x - reported.x, measured.y - reported.y} + growth * 0.5F;
    if (length(shift) > 0.08F || length(growth) > 0.3F) reported = measured;
  }
};

}  // namespace saccade::tracking
