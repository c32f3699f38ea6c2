#include "fixture.hpp"

namespace saccade::test {
namespace {

using Identity = TrackerTest;
SACCADE_TEST_ON_BOTH_BACKENDS(Identity);

TEST_P(Identity, TwinsThatCrossKeepTheirOwnTracks) {
  for (const float speed : {2.0F, 5.0F}) {
    for (const float apart : {0.0F, 8.0F, 20.0F}) {
      const int frames = static_cast<int>(160 / speed);
      const auto twins = [&](int frame) {
        const float way = speed * static_cast<float>(frame);
        return std::vector<Sprite>{{{60 + way, 90, 40, 40}}, {{220 - way, 90 + apart, 40, 40}}};
      };
      Tracker tracker = make_tracker();
      for (const Sprite& twin : twins(0)) tracker.add(scenery.draw(twins(0)), twin.box);
      for (int frame = 1; frame < frames; ++frame) tracker.update(scenery.draw(twins(frame)));
      const auto tracks = tracker.update(scenery.draw(twins(frames)));
      for (const Track& track : tracks) {
        EXPECT_TRUE(on_track(track, twins(frames)[track.id].box)) << "speed " << speed << ", " << apart << " apart";
      }
    }
  }
}

TEST_P(Identity, ALostTargetLeavesItsTrackedTwinAlone) {
  const Box vanishing{150, 110, 48, 48};
  const auto both = [&](int frame) { return scenery.draw({{walker(frame)}, {vanishing}}); };
  Tracker tracker = make_tracker();
  tracker.add(both(0), walker(0));
  tracker.add(both(0), vanishing);
  for (int frame = 1; frame < 20; ++frame) tracker.update(both(frame));
  for (int frame = 20; frame < 110; ++frame) {
    const auto tracks = tracker.update(scenery.draw({{walker(frame)}}));
    ASSERT_TRUE(on_track(tracks[0], walker(frame))) << frame;
    if (frame < 25) continue;
    ASSERT_EQ(tracks[1].state, TrackState::lost) << frame << ": " << tracks[1];
  }
  for (int frame = 110; frame < 115; ++frame) tracker.update(both(frame));
  EXPECT_TRUE(on_track(tracker.update(both(115))[1], vanishing));
}

TEST_P(Identity, AHiddenTargetIsNotTakenForASmallDoubleFarAway) {
  scenery = Scenery(1, 720, 160);
  const Sprite twin{{680, 100, 28, 28}};
  Tracker tracker = make_tracker();
  tracker.add(scenery.draw({twin, {walker(0)}}), walker(0));
  for (int frame = 1; frame < 15; ++frame) tracker.update(scenery.draw({twin, {walker(frame)}}));
  for (int frame = 15; frame < 35; ++frame) {
    const Track track = tracker.update(scenery.draw({twin}))[0];
    ASSERT_TRUE(frame < 20 || track.state == TrackState::lost) << frame << ": " << track;
  }
  for (int frame = 35; frame < 40; ++frame) tracker.update(scenery.draw({twin, {walker(frame)}}));
  EXPECT_TRUE(on_track(tracker.update(scenery.draw({twin, {walker(40)}}))[0], walker(40)));
}

TEST_P(Identity, TwoBoxesOnOneThingBothFollowIt) {
  Tracker tracker = make_tracker();
  for (int copy = 0; copy < 2; ++copy) tracker.add(scenery.draw({{walker(0)}}), walker(0));
  for (int frame = 1; frame < 20; ++frame) {
    for (const Track& track : tracker.update(scenery.draw({{walker(frame)}}))) {
      ASSERT_TRUE(on_track(track, walker(frame))) << frame;
    }
  }
}

}  // namespace
}  // namespace saccade::test
