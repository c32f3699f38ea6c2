#pragma once

#include "core/tracking/target.hpp"

namespace saccade::tracking {

/// The state of a target in the frame where its box is given. Its random numbers depend on the seed and the box alone.
inline TargetState first_state(const Box& box, std::uint64_t seed) {
  TargetState state{};
  const auto word = [](float value) { return static_cast<std::uint32_t>(std::lround(value * 16)); };
  const RandomWords key = philox(seed, {word(box.x), word(box.y), word(box.width), word(box.height)});
  state.key = std::uint64_t{key.a} << 32 | key.b;
  state.first = state.pose = state.usual =
      state.found.pose = {{box.x + box.width / 2, box.y + box.height / 2}, box.width, box.height, 0};
  const float elongation = clamp(std::sqrt(box.width / box.height), 0.5F, 2.0F);
  state.cells = {recipe::target_cells * elongation, recipe::target_cells / elongation};
  state.course.place = state.pose.centre;
  state.track = {0, box, 1, TrackState::tracking};
  state.looks[predicted_look] = {true, state.pose, {}};
  state.typical_response = 0.5F;
  state.scattered = true;
  state.quality = state.learning = 1;
  return state;
}

/// Opens the frame: looks where the velocity leads, and claims that place.
struct Predict {
  static constexpr const char* name = "predict";
  static constexpr int parts = 1;
  static constexpr int threads = 32;
  struct Scratch {};

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch&) {
    team.once([&] { predict(job, job.target.state); });
  }

 private:
  SACCADE_HD static void predict(const Job& job, TargetState& state) {
    ++state.age;
    for (Look& look : state.looks) look.active = false;
    state.search.active = false;
    const Pose predicted = state.pose.at(state.pose.centre + state.velocity);
    state.looks[predicted_look] = {true, predicted, {}};
    if (state.track.state == TrackState::lost && state.quality > recipe::guess_quality)
      state.looks[guessed_look] = {true, state.guess, {state.guess, 0, 0, state.match, 0}};
    state.course.place = state.course.place + state.course.velocity;
    job.scene.claims[job.slot] = {state.track.state == TrackState::tracking, predicted, state.course};
  }
};

}  // namespace saccade::tracking
