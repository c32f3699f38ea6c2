#pragma once

#include <cmath>
#include <ostream>
#include <saccade/tracker.hpp>

#include "scenery.hpp"
#include "support/backends.hpp"

namespace saccade {

inline std::ostream& operator<<(std::ostream& out, const Box& box) {
  return out << box.x << ',' << box.y << ',' << box.width << ',' << box.height;
}

inline std::ostream& operator<<(std::ostream& out, const Track& track) {
  return out << track.box << " in state " << static_cast<int>(track.state) << " at confidence " << track.confidence;
}

}  // namespace saccade

namespace saccade::test {

class TrackerTest : public BackendTest {
 protected:
  [[nodiscard]] static Tracker make_tracker(Settings settings = {}) {
    settings.backend = GetParam();
    return Tracker(settings);
  }

  Scenery scenery;
};

/// A box of 48 pixels that moves 2 to the right in each frame.
[[nodiscard]] inline Box walker(int frame) { return {static_cast<float>(20 + 2 * frame), 96, 48, 48}; }

[[nodiscard]] inline float centre_error(const Box& box, const Box& truth) {
  return std::hypot(box.x - truth.x + (box.width - truth.width) / 2, box.y - truth.y + (box.height - truth.height) / 2);
}

/// In the state `tracking`, with each of the box's four numbers within `tolerance` pixels.
[[nodiscard]] inline testing::AssertionResult on_track(const Track& track, const Box& truth, float tolerance = 2) {
  const auto near = [&](float Box::* number) { return std::abs(track.box.*number - truth.*number) <= tolerance; };
  if (track.state == TrackState::tracking && near(&Box::x) && near(&Box::y) && near(&Box::width) &&
      near(&Box::height)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "the track is " << track << ", and the target " << truth;
}

}  // namespace saccade::test
