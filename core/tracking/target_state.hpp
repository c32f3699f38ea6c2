#pragma once

#include "core/tracking/particle_filter.hpp"
#include "core/tracking/silhouette.hpp"

// The decisions: where to look, which sighting to believe, and whether the target is tracked, uncertain or lost.
namespace saccade::tracking {

/// The state of a target in the frame where its box is given. Its random numbers depend on the seed and the box alone.
inline TargetState first_state(const Box& box, std::uint64_t seed) {
  TargetState state{};
  const auto word = [](float value) { return static_cast<std::uint32_t>(std::lround(value * 16)); };
  const RandomWords key = philox(seed, {word(box.x), word(box.y), word(box.width), word(box.height)});
  state.key = std::uint64_t{key.a} << 32 | key.b;
  state.first = state.pose =
      state.found.pose = {{box.x + box.width / 2, box.y + box.height / 2}, box.width, box.height, 0};
  const float elongation = clamp(std::sqrt(box.width / box.height), 0.5F, 2.0F);
  state.cells = {recipe::target_cells * elongation, recipe::target_cells / elongation};
  state.track = {0, box, 1, TrackState::tracking};
  state.typical_response = 0.5F;
  state.scattered = true;
  state.quality = state.learning = 1;
  return state;
}

/// The upright box round the ellipse that fills a pose.
SACCADE_HD Box box_of(const Pose& pose) {
  const Vec2 turn = direction(pose.angle);
  const float width = length({pose.width * turn.x, pose.height * turn.y});
  const float height = length({pose.width * turn.y, pose.height * turn.x});
  return {pose.centre.x - width / 2, pose.centre.y - height / 2, width, height};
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

/// A stage that is one decision, made by one thread.
template <class Decision>
struct Serial : Decision {
  static constexpr int parts = 1;
  static constexpr int threads = 32;
  struct Scratch {};

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch&) {
    team.once([&] { Decision::decide(job, job.target.state); });
  }
};

/// Opens the frame: looks where the velocity leads, and claims that place.
struct Predict {
  static constexpr const char* name = "predict";

  SACCADE_HD static void decide(const Job& job, TargetState& state) {
    ++state.age;
    for (Look& look : state.looks) look.active = false;
    state.search.active = false;
    const Pose predicted = state.pose.at(state.pose.centre + state.velocity);
    state.looks[predicted_look] = {true, predicted, {}};
    job.scene.claims[job.slot] = {state.track.state == TrackState::tracking, predicted, state.velocity};
  }
};

/// Takes the nearby sighting, unless a candidate from the search is good and clearly better.
struct ChooseSighting {
  static constexpr const char* name = "choose";

  SACCADE_HD static void decide(const Job&, TargetState& state) {
    state.found_look = state.guess_look = state.looks[recentred_look].active ? recentred_look : predicted_look;
    const float nearby = quality_of(state, state.looks[state.found_look].sighting);
    float best = nearby;
    for (int look = first_candidate; look < look_count && state.looks[look].active; ++look) {
      const Sighting& candidate = state.looks[look].sighting;
      const float quality =
          quality_of(state, candidate) - recipe::accept_distance * remoteness(state, candidate.pose.centre);
      if (quality <= best) continue;
      best = quality;
      state.guess_look = look;
    }
    if (best > greater(recipe::accept_quality, recipe::accept_margin * nearby)) state.found_look = state.guess_look;
    if (best < recipe::guess_quality) state.guess_look = -1;
    state.found = state.looks[state.found_look].sighting;
  }
};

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
      judge(job, state);
      if (state.track.state == TrackState::lost) {
        coast(job, state);
      } else {
        follow(job, state, shape, was_lost);
      }
      job.scene.tracks[job.slot] = state.track;
    });
  }

 private:
  SACCADE_HD static void judge(const Job& job, TargetState& state) {
    Sighting& found = state.found;
    found.match = state.match;
    if (state.updates == 0) {
      state.typical_response = found.response;
      state.typical_contrast = found.contrast;
      state.typical_margin = state.silhouette.margin;
    }
    const float quality = state.quality = held_by_another(job, found.pose) ? 0 : quality_of(state, found);
    const bool was_lost = state.track.state == TrackState::lost;
    const bool weak = was_lost ? quality <= recipe::resume_quality : quality < recipe::lost_quality;
    state.weak_frames = weak ? state.weak_frames + 1 : 0;
    state.track.confidence = clamp(quality, 0.0F, 1.0F);
    state.track.state = quality >= recipe::tracking_quality ? TrackState::tracking : TrackState::uncertain;
    if ((was_lost && weak) || static_cast<float>(state.weak_frames) + 0.5F > recipe::lost_patience)
      state.track.state = TrackState::lost;
  }

  SACCADE_HD static void coast(const Job& job, TargetState& state) {
    state.pose = bounded(state.looks[predicted_look].pose, state.first, job.scene.pyramid);
    state.velocity = state.velocity * recipe::coast_damping;
    state.learning = 0;
    state.scattered = true;
    state.track.box = box_of(state.guess_look < 0 ? state.pose : state.looks[state.guess_look].sighting.pose);
  }

  SACCADE_HD static void follow(const Job& job, TargetState& state, const Sums<shape_axes>& shape, bool was_lost) {
    const float caution = powf(clamp(state.quality, 0.0F, 1.0F), recipe::shape_caution);
    Pose pose = state.found.pose;
    const Silhouette& outline = state.silhouette;
    const float outline_trust = state.colour_trust() *
                                (1 - ramp(state.match, recipe::silhouette_match - 0.25F, recipe::silhouette_match)) *
                                ramp(outline.margin, 0, recipe::margin_low + 0.05F);
    const Sums<shape_axes> outline_steps{
        recipe::silhouette_growth * (outline.growth.x + outline.growth.y) / 2 / recipe::scale_step,
        recipe::silhouette_stretch * (outline.growth.x - outline.growth.y) / recipe::aspect_step, 0};
    if (!state.redetected() && !was_lost)
      pose.centre = mix(state.looks[predicted_look].pose.centre, pose.centre,
                        lesser(recipe::position_gain * (0.5F + state.quality), 1.0F));
    pose.centre = pose.point(outline.shift * (recipe::silhouette_shift * outline_trust));
    unrolled<shape_axes>([&](int axis) {
      state.shape_step[axis] =
          clamp(shape[axis], -recipe::shape_limit, recipe::shape_limit) * caution + outline_trust * outline_steps[axis];
      pose = stepped(pose, axis, state.shape_step[axis]);
    });
    const float pull =
        powf(state.first.width * pose.height / (state.first.height * pose.width), recipe::aspect_pull / 2);
    pose = pose.scaled(pull, 1 / pull);
    pose.angle -= recipe::angle_pull * sinf(pose.angle);
    state.pose = bounded(mix_poses(pose, state.refined, state.refined_trust * recipe::match_feedback), state.first,
                         job.scene.pyramid);
    state.scattered = state.redetected() || was_lost;
    state.velocity = state.redetected() ? Vec2{0, 0} : state.mode_velocity * recipe::velocity_trust;
    const Pose outlined =
        state.found.pose.at(state.found.pose.point(outline.shift)).scaled(1 + outline.growth.x, 1 + outline.growth.y);
    const Pose seen = mix_poses(state.pose, outlined, outline_trust * recipe::silhouette_report);
    report(box_of(mix_poses(seen, state.refined, state.refined_trust)), state.track.box);

    const float sureness = state.track.state == TrackState::tracking ? 1 : recipe::uncertain_rate;
    ++state.updates;
    const float rate = sureness * greater(recipe::typical_rate, 1 / static_cast<float>(state.updates));
    state.typical_response = mix(state.typical_response, state.found.response, rate);
    state.typical_contrast = mix(state.typical_contrast, state.found.contrast, rate);
    state.typical_margin = mix(state.typical_margin, outline.margin,
                               sureness * greater(recipe::margin_rate, 1 / static_cast<float>(state.updates)));
    const float changing =
        outline_trust *
        clamp(1 - state.found.response / greater(state.typical_response, recipe::response_floor), 0.0F, 1.0F);
    state.learning = (sureness + 2 * recipe::change_boost * changing) * job.scene.tuning.learning_rate;
  }

  /// A change smaller than the measurement's own noise is not reported, so that a still target has a still box.
  SACCADE_HD static void report(const Box& measured, Box& reported) {
    const float moved =
        greater(greater(fabsf(measured.x - reported.x), fabsf(measured.y - reported.y)),
                greater(fabsf(measured.width - reported.width), fabsf(measured.height - reported.height)) / 2);
    if (moved > 0.05F) reported = measured;
  }
};

}  // namespace saccade::tracking
