#include <algorithm>
#include <functional>

#include "fixture.hpp"

// Kinds of footage on which trackers are known to fail.
namespace saccade::test {
namespace {

class HardCases : public TrackerTest {
 protected:
  using Scene = std::function<std::vector<Sprite>(float frame)>;

  /// Follows the first frame's last sprite, or else `first_box`, and calls check(frame, track) for each later frame.
  void play(int frames, const Scene& scene, const std::function<void(int, const Track&)>& check,
            const Box& first_box = {}) {
    Tracker tracker = make_tracker();
    tracker.add(scenery.draw(scene(0)), first_box.width > 0 ? first_box : scene(0).back().box);
    for (int frame = 1; frame < frames && !HasFailure(); ++frame) {
      const Track track = tracker.update(scenery.draw(scene(static_cast<float>(frame))))[0];
      SCOPED_TRACE(testing::Message() << "frame " << frame << ": " << track);
      check(frame, track);
    }
  }

  static void expect_on(const Track& track, const Box& truth, float pixels) {
    EXPECT_NE(track.state, TrackState::lost);
    EXPECT_LE(centre_error(track.box, truth), pixels);
  }
};
SACCADE_TEST_ON_BOTH_BACKENDS(HardCases);

TEST_P(HardCases, ATargetThatShrinksToAnEighthIsKeptAndThenMissed) {
  const auto box = [](float frame) {
    const float side = 56 * std::exp2(-frame / 30);
    return Box{60 + 1.5F * frame - side / 2, 120 - side / 2, side, side};
  };
  play(
      100, [&](float frame) { return frame <= 90 ? std::vector<Sprite>{{box(frame)}} : std::vector<Sprite>{}; },
      [&](int frame, const Track& track) {
        EXPECT_TRUE(frame < 95 || track.state == TrackState::lost);
        if (frame > 90) return;
        const Box truth = box(static_cast<float>(frame));
        expect_on(track, truth, 2);
        EXPECT_NEAR(track.box.width / truth.width, 1, 0.25);
      });
}

TEST_P(HardCases, ATargetThatSuddenlyLooksDifferentIsTakenUpAgain) {
  for (const Sprite& changed : {Sprite{{}, 1, 1.57F}, {{}, 1, 3.14F}, {{}, 2}, {{}, 5}}) {
    SCOPED_TRACE(testing::Message() << "texture " << changed.texture << ", angle " << changed.angle);
    play(
        70,
        [&](float frame) {
          const Box box = walker(static_cast<int>(frame));
          return std::vector{frame < 25 ? Sprite{box} : Sprite{box, changed.texture, changed.angle}};
        },
        [](int frame, const Track& track) {
          if (frame > 60) expect_on(track, walker(frame), 12);
        });
  }
}

TEST_P(HardCases, ATargetThatFadesIntoTheBackgroundIsNotClaimedThere) {
  for (const unsigned background : {0, 1, 2}) {
    scenery = Scenery(background);
    play(
        100,
        [](float frame) {
          return std::vector<Sprite>{{{80 + frame, 96, 48, 48}, 1, 0, std::clamp(2 - frame / 40, 0.0F, 1.0F)}};
        },
        [](int frame, const Track& track) { EXPECT_TRUE(frame < 90 || track.state == TrackState::lost); });
  }
}

TEST_P(HardCases, TheBackgroundInALooseBoxDoesNotHoldItBack) {
  for (const unsigned background : {0, 1, 2}) {
    scenery = Scenery(background);
    const auto box = [](float frame) { return Box{100 + frame, 110, 24, 24}; };
    play(
        70, [&](float frame) { return std::vector<Sprite>{{box(frame)}}; },
        [&](int frame, const Track& track) { expect_on(track, box(static_cast<float>(frame)), 12); }, {88, 98, 48, 48});
  }
}

TEST_P(HardCases, ADoubleThatWasInViewIsNotTakenWhileTheTargetIsHidden) {
  struct Double {
    float x, y, speed, from;
  };
  for (const auto& other :
       {Double{150, 20, 0, 0}, {250, 170, 0, 0}, {20, 170, 2, 0}, {260, 20, -3, 0}, {150, 170, 0, 10}}) {
    SCOPED_TRACE(testing::Message() << "the double starts at " << other.x << "," << other.y);
    const auto hidden = [](int frame) { return frame >= 30 && frame < 42; };
    play(
        50,
        [&](float frame) {
          std::vector<Sprite> sprites;
          if (frame >= other.from) sprites.push_back({{other.x + other.speed * frame, other.y, 48, 48}});
          if (!hidden(static_cast<int>(frame))) sprites.push_back({walker(static_cast<int>(frame))});
          return sprites;
        },
        [&](int frame, const Track& track) {
          EXPECT_TRUE(!hidden(frame) || track.state != TrackState::tracking);
          if (frame >= 47) expect_on(track, walker(frame), 2);
        });
  }
}

TEST_P(HardCases, ATeammateThatPassesInFrontDoesNotTakeTheTrackAlong) {
  for (const float apart : {6.0F, 14.0F, 24.0F}) {
    const auto box = [](float frame) { return Box{70 + 3 * frame, 90, 40, 40}; };
    play(
        50, [&](float frame) { return std::vector<Sprite>{{box(frame)}, {{220 - 3 * frame, 90 + apart, 40, 40}}}; },
        [&](int frame, const Track& track) {
          if (frame >= 40) expect_on(track, box(static_cast<float>(frame)), 2);
        },
        box(0));
  }
}

TEST_P(HardCases, ABallThatIsKickedFromRestIsFollowedFromItsThirdFrameInFlight) {
  scenery = Scenery(0, 560, 240);
  for (const float speed : {20.0F, 35.0F, 50.0F, 80.0F}) {
    SCOPED_TRACE(speed);
    const auto box = [&](float frame) {
      const float flown = std::max(frame - 9, 0.0F);
      return Box{20 + speed * flown, 190 - 30 * flown + 2 * flown * flown, 24, 24};
    };
    play(
        16, [&](float frame) { return std::vector<Sprite>{{box(frame)}}; },
        [&](int frame, const Track& track) {
          if (frame >= 12) expect_on(track, box(static_cast<float>(frame)), 3);
        });
  }
}

TEST_P(HardCases, ASpinningTargetKeepsItsCentre) {
  for (const float radians : {0.14F, -0.25F, 0.35F, -0.4F}) {
    SCOPED_TRACE(radians);
    play(
        40,
        [&](float frame) { return std::vector<Sprite>{{walker(static_cast<int>(frame) + 20), 1, radians * frame}}; },
        [](int frame, const Track& track) { expect_on(track, walker(frame + 20), 3); });
  }
}

}  // namespace
}  // namespace saccade::test
