#include "core/segmentation/interlude.hpp"

#include <gtest/gtest.h>

#include "core/regions.hpp"
#include "core/segmentation/parameters.hpp"
#include "core/segmentation/schedule.hpp"

namespace saccade::segmentation {
namespace {

Track fast_at(float x, float confidence = 0.9F) { return {0, {x, 50, 40, 40}, confidence, TrackState::tracking}; }

class Interludes : public testing::Test {
 protected:
  Track carry(const Track& fast) { return interlude.carry(fast, {640, 480}); }

  void end(const Finding& found) {
    Mask mask{{{60, 20, 30}}};
    if (!found.seen) mask = {};
    revisions.clear();
    interlude.end(found, mask, revisions);
  }

  int frames_until_due(const Track& fast) {
    int frames = 1;
    for (; interlude.need(fast) < 1; ++frames) carry(fast);
    return frames;
  }

  Interlude interlude{fast_at(0).box, {}};
  std::vector<Revision> revisions;
};

TEST_F(Interludes, PassesComeSeldomWhileTheyChangeNothingAndSoonerOnceTheyDo) {
  for (int pass = 0; pass < 10; ++pass) end({fast_at(0), fast_at(0)});
  EXPECT_EQ(frames_until_due(fast_at(0)), parameters::calm_interval);
  for (int pass = 0; pass < 10; ++pass) end({fast_at(0), fast_at(pass % 2 == 0 ? 8 : -8)});
  EXPECT_LE(frames_until_due(fast_at(0)), parameters::calm_interval / 2);
}

TEST_F(Interludes, AnotherTrackThatAgreesStandsForPassesButNotForEver) {
  const Box other = fast_at(5).box;
  EXPECT_FALSE(interlude.is_corroborated(fast_at(30), other));
  EXPECT_FALSE(interlude.is_corroborated({0, other, 0.4F, TrackState::uncertain}, other));
  int frames = 0;
  for (; frames < 100 && interlude.is_corroborated(fast_at(0), other); ++frames) carry(fast_at(0));
  EXPECT_EQ(frames, parameters::corroborated_interval);
  end({.fast = fast_at(0), .shown = fast_at(0), .seen = false});
  EXPECT_FALSE(interlude.is_corroborated(fast_at(0), other)) << "only a pass can bring a target back";
}

TEST_F(Interludes, DoubtBringsAPassSoon) {
  for (int pass = 0; pass < 10; ++pass) end({fast_at(0), fast_at(0)});
  EXPECT_EQ(frames_until_due(fast_at(0, 0.4F)), 2);
  end({.fast = fast_at(300), .shown = fast_at(0), .agreed = false});
  EXPECT_LE(frames_until_due(fast_at(300)), 2);
}

TEST_F(Interludes, ATargetThatStaysAwayIsSoughtEverLessOftenButForEver) {
  const Track lost{0, fast_at(0).box, 0, TrackState::lost};
  std::vector<int> waits;
  for (int pass = 0; pass < 50; ++pass) {
    end({.fast = lost, .shown = lost, .seen = false});
    waits.push_back(frames_until_due(lost));
  }
  EXPECT_EQ(waits.front(), 2);
  EXPECT_EQ(waits.back(), parameters::gone_interval);
  EXPECT_EQ(carry(lost).state, TrackState::lost);
  EXPECT_TRUE(interlude.mask().runs.empty());
}

TEST_F(Interludes, ACorrectionIsSpreadBackAndCarriedOnWithItsMask) {
  for (const float x : {2.0F, 4.0F, 6.0F}) EXPECT_FLOAT_EQ(carry(fast_at(x)).box.x, x);
  end({fast_at(8), fast_at(12)});
  ASSERT_EQ(revisions.size(), 3);
  for (const auto& [frames_ago, track] : revisions) EXPECT_FLOAT_EQ(track.box.x, 12.0F - 3.0F * frames_ago);
  EXPECT_FLOAT_EQ(carry(fast_at(10)).box.x, 14);
  EXPECT_EQ(bounds_of(interlude.mask()).x, 22);
}

TEST_F(Interludes, AFastTrackerThatStrayedIsLeftOutWithHindsight) {
  carry(fast_at(300));
  end({.fast = fast_at(300), .shown = fast_at(10), .agreed = false});
  EXPECT_FLOAT_EQ(revisions.at(0).track.box.x, 5);
  const Track next = carry(fast_at(300));
  EXPECT_FLOAT_EQ(next.box.x, 10);
  EXPECT_EQ(next.state, TrackState::uncertain);
}

TEST(Schedules, OnlyEveryFrameHasACostThatGrowsWithTheTargets) {
  EXPECT_EQ(effort_of(usual_schedule(Backend::cpu), Backend::cpu).passes_among(max_targets), 3);
  EXPECT_EQ(effort_of(usual_schedule(Backend::cuda), Backend::cuda).passes_among(max_targets), 24);
  EXPECT_FALSE(is_sparse(Schedule::adaptive, 12));
  EXPECT_TRUE(is_sparse(Schedule::adaptive, 13));
  EXPECT_TRUE(is_sparse(Schedule::sparse, 1));
  EXPECT_FALSE(is_sparse(Schedule::every_frame, max_targets));
}

}  // namespace
}  // namespace saccade::segmentation
