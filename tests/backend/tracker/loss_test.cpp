#include <functional>

#include "fixture.hpp"
#include "library/diagnostics.hpp"

namespace saccade::test {
namespace {

class Loss : public TrackerTest {
 protected:
  /// The target is gone from frame 30 until `back`, while away() gives the pictures, and then walks on from `home`.
  void expect_loss_and_recovery(int back, const std::function<Image(int)>& away, const Box& home) {
    Tracker tracker = make_tracker();
    tracker.add(scenery.draw({{walker(0)}}), walker(0));
    for (int frame = 1; frame < 30; ++frame) {
      ASSERT_TRUE(on_track(tracker.update(scenery.draw({{walker(frame)}}))[0], walker(frame))) << frame;
    }
    for (int frame = 30; frame < back; ++frame) {
      const Track track = tracker.update(away(frame))[0];
      if (frame < 35) continue;
      ASSERT_EQ(track.state, TrackState::lost) << frame << ": " << track;
      ASSERT_TRUE(std::isfinite(track.box.x + track.box.y + track.confidence)) << frame << ": " << track;
      ASSERT_NEAR(track.box.width, 48, 5) << frame;
      ASSERT_NEAR(track.box.height, 48, 5) << frame;
    }
    for (int since = 0; since < 20; ++since) {
      Box box = home;
      box.x += static_cast<float>(2 * since);
      const Track track = tracker.update(scenery.draw({{box}}))[0];
      if (since < 5) continue;
      ASSERT_TRUE(on_track(track, box)) << since << " frames after the return";
    }
  }
};
SACCADE_TEST_ON_BOTH_BACKENDS(Loss);

TEST_P(Loss, ATargetThatLeavesIsLost) {
  const auto box_at = [](int frame) { return Box{static_cast<float>(200 + 4 * frame), 96, 48, 48}; };
  Tracker tracker = make_tracker();
  tracker.add(scenery.draw({{box_at(0)}}), box_at(0));
  for (int frame = 1; frame < 70; ++frame) {
    const Track track = tracker.update(scenery.draw({{box_at(frame)}}))[0];
    if (box_at(frame).x + 48 <= 320) {
      ASSERT_TRUE(on_track(track, box_at(frame))) << frame;
    } else if (box_at(frame - 5).x >= 320) {
      ASSERT_EQ(track.state, TrackState::lost) << frame << ": " << track;
    }
  }
}

TEST_P(Loss, AHiddenTargetIsFoundFurtherOn) {
  expect_loss_and_recovery(90, [&](int) { return scenery.draw({}); }, walker(90));
}

TEST_P(Loss, ACoveredLensIsSurvived) {
  Scenery black;
  black.brightness = black.noise = 0;
  expect_loss_and_recovery(60, [&](int) { return black.draw({}); }, walker(60));
}

TEST_P(Loss, NothingInAnotherSceneIsTakenForTheTarget) {
  Scenery other(5);
  const auto cut = [&](int frame) { return other.draw({{walker(frame), 2}, {{200, 30, 50, 44}, 3}}); };
  expect_loss_and_recovery(90, cut, {30, 170, 48, 48});
}

TEST_P(Loss, ATargetIsFoundAfterAMinute) {
  Scenery empty;
  const Image still = empty.draw({});
  expect_loss_and_recovery(30 + 1800, [&](int) { return still; }, {220, 10, 48, 48});
}

TEST_P(Loss, ATargetIsFoundAtAnotherSize) {
  for (const float side : {30.0F, 75.0F}) {
    Tracker tracker = make_tracker();
    tracker.add(scenery.draw({{walker(0)}}), walker(0));
    for (int frame = 1; frame < 20; ++frame) tracker.update(scenery.draw({{walker(frame)}}));
    for (int frame = 0; frame < 10; ++frame) tracker.update(scenery.draw({}));
    const Box box{200, 20, side, side};
    for (int frame = 0; frame < 20; ++frame) tracker.update(scenery.draw({{box}}));
    EXPECT_TRUE(on_track(tracker.update(scenery.draw({{box}}))[0], box));
  }
}

TEST_P(Loss, ATargetThatIsGoneAtOnceIsNotReplaced) {
  Tracker tracker = make_tracker();
  tracker.add(scenery.draw({{walker(0)}}), walker(0));
  for (int frame = 1; frame < 30; ++frame) {
    const Track track = tracker.update(scenery.draw({}))[0];
    ASSERT_TRUE(frame < 5 || track.state == TrackState::lost) << frame << ": " << track;
  }
  for (int frame = 0; frame < 5; ++frame) tracker.update(scenery.draw({{walker(90)}}));
  EXPECT_TRUE(on_track(tracker.update(scenery.draw({{walker(90)}}))[0], walker(90)));
}

TEST_P(Loss, HalvedContrastIsNoLoss) {
  Tracker tracker = make_tracker();
  tracker.add(scenery.draw({{walker(0)}}), walker(0));
  for (int frame = 1; frame < 100; ++frame) {
    scenery.contrast = frame < 60 ? 1 : 0.5F;
    ASSERT_TRUE(on_track(tracker.update(scenery.draw({{walker(frame)}}))[0], walker(frame))) << frame;
  }
}

TEST_P(Loss, WithoutRedetectionAFarReturnIsMissed) {
  Tracker tracker = make_tracker();
  Diagnostics(tracker).ablate({.no_redetection = true});
  tracker.add(scenery.draw({{walker(0)}}), walker(0));
  for (int frame = 1; frame < 10; ++frame) tracker.update(scenery.draw({{walker(frame)}}));
  for (int frame = 0; frame < 10; ++frame) tracker.update(scenery.draw({{walker(120)}}));
  EXPECT_EQ(tracker.update(scenery.draw({{walker(120)}}))[0].state, TrackState::lost);
}

}  // namespace
}  // namespace saccade::test
