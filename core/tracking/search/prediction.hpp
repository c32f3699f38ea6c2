#pragma once

#include "core/tracking/state/job.hpp"

namespace saccade::tracking {

/// Opens the frame in which a target's box is given: it is where it was said to be, and is learned whole.
struct Begin {
  static constexpr const char* name = "begin";
  static constexpr int parts = 1;
  static constexpr int threads = 32;
  struct Scratch {};

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch&) {
    team.once([&] {
      Findings& found = job.target.found;
      job.target.state = job.workspace.starts[job.slot];
      found.looks[predicted_look] = {true, job.target.state.pose, {}};
      found.choice.sighting.pose = job.target.state.pose;
      found.lesson.weight = 1;
    });
  }
};

/// Opens the frame: looks where the velocity leads, and claims that place.
struct Predict {
  static constexpr const char* name = "predict";
  static constexpr int parts = 1;
  static constexpr int threads = 32;
  struct Scratch {};

  template <class Team>
  SACCADE_HD static void run(Team& team, const Job& job, Scratch&) {
    team.once([&] { predict(job, job.target.state, job.target.found); });
  }

 private:
  SACCADE_HD static void predict(const Job& job, TargetState& state, Findings& found) {
    ++state.age;
    for (Look& look : found.looks) look.active = false;
    found.weighing.search.active = false;
    Pose predicted = state.pose.at(state.pose.centre + state.velocity);
    predicted.angle += state.spin * ramp(fabsf(state.spin), recipe::least_spin, 2 * recipe::least_spin);
    found.looks[predicted_look] = {true, predicted, {}};
    if (state.lost())
      found.looks[guessed_look] = {true, state.guess.pose, {state.guess.pose, 0, 0, 0, state.guess.match, 0, 0}};
    if (state.leapt) found.looks[guessed_look] = {true, state.pose, {}};
    state.course.place = state.course.place + state.course.velocity;
    job.workspace.claims[job.slot] = {state.standing.state == TrackState::tracking, predicted, state.course};
  }
};

}  // namespace saccade::tracking
