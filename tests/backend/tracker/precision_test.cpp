#include "fixture.hpp"
#include "library/diagnostics.hpp"

namespace saccade::test {
namespace {

class Precision : public TrackerTest {
 protected:
  /// The centre's RMS error over each hundred frames of sub-pixel motion.
  std::vector<float> errors_by_hundreds(int hundreds, const Ablation& ablation) {
    const auto box_at = [](int frame) {
      const auto time = static_cast<float>(frame);
      return Box{130 + 60 * std::sin(time / 83), 95 + 35 * std::sin(time / 57), 48, 48};
    };
    Tracker tracker = make_tracker();
    Diagnostics(tracker).ablate(ablation);
    tracker.add(scenery.draw({{box_at(0)}}), box_at(0));
    std::vector<float> errors(hundreds);
    for (int frame = 1; frame <= 100 * hundreds; ++frame) {
      const float error = centre_error(tracker.update(scenery.draw({{box_at(frame)}}))[0].box, box_at(frame));
      errors[(frame - 1) / 100] += error * error / 100;
    }
    for (float& error : errors) error = std::sqrt(error);
    RecordProperty("rms", testing::PrintToString(errors));
    return errors;
  }
};
SACCADE_TEST_ON_BOTH_BACKENDS(Precision);

TEST_P(Precision, TheCentreHoldsToATenthOfAPixelWithoutDrift) {
  for (const float error : errors_by_hundreds(6, {})) EXPECT_LE(error, 0.1F);
}

TEST_P(Precision, ItIsTheRefinementThatHoldsIt) { EXPECT_GT(errors_by_hundreds(1, {.no_refinement = true})[0], 0.1F); }

TEST_P(Precision, AStillTargetHasAStillBox) {
  const Box box{100.3F, 80.6F, 48, 40};
  Tracker tracker = make_tracker();
  tracker.add(scenery.draw({{box}}), box);
  for (int frame = 1; frame < 200; ++frame) ASSERT_EQ(tracker.update(scenery.draw({{box}}))[0].box, box) << frame;
}

TEST_P(Precision, SizeAndAspectAreFollowed) {
  const auto box_at = [](int frame) {
    const auto time = static_cast<float>(frame);
    return Box{60 + time, 60, 40 + 0.7F * time, 40 + 0.35F * time};
  };
  Tracker tracker = make_tracker();
  tracker.add(scenery.draw({{box_at(0)}}), box_at(0));
  for (int frame = 1; frame < 80; ++frame) {
    ASSERT_TRUE(on_track(tracker.update(scenery.draw({{box_at(frame)}}))[0], box_at(frame))) << frame;
  }
}

TEST_P(Precision, AWholeTurnIsFollowed) {
  for (const float turn : {0.04F, -0.08F}) {
    Tracker tracker = make_tracker();
    tracker.add(scenery.draw({{walker(0)}}), walker(0));
    for (int frame = 1; std::abs(turn) * static_cast<float>(frame) < 6.3F; ++frame) {
      const Box box = walker(frame / 2);
      const Track track = tracker.update(scenery.draw({{box, 1, turn * static_cast<float>(frame)}}))[0];
      ASSERT_TRUE(on_track(track, box, 5)) << "frame " << frame << " at " << turn << " radians a frame";
    }
  }
}

TEST_P(Precision, ASmallFastTargetIsFollowed) {
  const auto box_at = [](int frame) {
    const auto time = static_cast<float>(frame);
    return Box{150 - 130 * std::cos(time / 10), 110 - 60 * std::cos(time / 7), 14, 14};
  };
  Tracker tracker = make_tracker();
  tracker.add(scenery.draw({{box_at(0)}}), box_at(0));
  for (int frame = 1; frame < 70; ++frame) {
    ASSERT_TRUE(on_track(tracker.update(scenery.draw({{box_at(frame)}}))[0], box_at(frame))) << frame;
  }
}

}  // namespace
}  // namespace saccade::test
