#include <gmock/gmock.h>

#include "scene.hpp"

namespace saccade::measure {
namespace {

/// A target that goes 60 pixels a second. On `frames` from 30 on its box is in `state`, and up to `back` it is off.
Measurements with_doubt(TrackState state, int frames, int back) {
  test::MeasuredScene scene;
  scene.add("ball", 90, [&](int frame) { return Spot{20.0 + 2 * frame, frame >= 30 && frame < back ? 180.0 : 100.0}; });
  for (int frame = 30; frame < 30 + frames; ++frame) scene.lose(0, frame, state);
  return scene.measured();
}

TEST(Jumps, OntoTheTargetAfterADoubtAreNoSpeed) {
  for (const Measurements& result : {with_doubt(TrackState::uncertain, 12, 42), with_doubt(TrackState::lost, 12, 43),
                                     with_doubt(TrackState::uncertain, 3, 90)}) {
    const Totals totals = totals_of(result.series[0]);
    EXPECT_NEAR(totals.top_speed, 60, 0.5);
    EXPECT_NEAR(totals.mean_speed, 60, 0.5);
    EXPECT_THAT(result.notes, testing::Contains(testing::HasSubstr("jumps")));
  }
}

TEST(Jumps, AreNotSeenInADoubtfulBoxThatKeepsPace) {
  for (const int frames : {3, 12})
    EXPECT_NEAR(totals_of(with_doubt(TrackState::uncertain, frames, 0).series[0]).distance, 178, 0.1);
}

}  // namespace
}  // namespace saccade::measure
