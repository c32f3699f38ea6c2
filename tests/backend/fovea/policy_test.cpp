#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "core/cpu/nn/cpu_device.hpp"
#include "core/regions.hpp"
#include "core/segmentation/fovea.hpp"
#include "core/segmentation/sam2/memory.hpp"
#include "core/segmentation/selector.hpp"
#include "crop_shape.hpp"

// What the fovea makes of the network's answers, without a network.
namespace saccade::test {
namespace {

using namespace segmentation;
using namespace sam2;

constexpr FrameSize hd{1280, 720};

template <class LogitAt>
std::vector<std::int8_t> logits_of(const LogitAt& logit_at) {
  std::vector<std::int8_t> logits(static_cast<std::size_t>(crop_shape.logit_side()) * crop_shape.logit_side());
  for (int at = 0; at < std::ssize(logits); ++at) {
    logits[at] = static_cast<std::int8_t>(
        std::clamp<double>(logit_at(at % crop_shape.logit_side(), at / crop_shape.logit_side()), -127, 127));
  }
  return logits;
}

TEST(Outlines, AMaskIsWhereTheInterpolatedLogitsArePositive) {
  std::mt19937 random(3);
  for (const Box& crop : {Box{100.5F, 50.25F, 700, 400}, Box{-200, -30, 1500, 900}, Box{300, 300, 60, 60}}) {
    const auto logits = logits_of([&](int x, int y) { return 3 * (45 - std::hypot(x - 64, y - 50)) + random() % 30; });
    Outline outline;
    outline.assign(logits.data(), crop_shape.logit_side(), crop, hd);
    Mask mask;
    outline.draw(mask);
    ASSERT_GT(area_of(mask), 0);
    const auto kept = outline.logits();
    for (int at = 0; at < hd.width * hd.height; at += 3) {
      const int x = at % hd.width;
      const int y = at / hd.width;
      const double across = std::clamp((x + 0.5 - crop.x) / crop.width * 128 - 0.5, 0.0, 126.999);
      const double down = std::clamp((y + 0.5 - crop.y) / crop.height * 128 - 0.5, 0.0, 126.999);
      const auto in_row = [&](int row) {
        const std::int8_t* pair = &kept[row * 128 + static_cast<int>(across)];
        return std::lerp(pair[0], pair[1], across - std::floor(across));
      };
      const double logit =
          std::lerp(in_row(static_cast<int>(down)), in_row(static_cast<int>(down) + 1), down - std::floor(down));
      if (std::abs(logit) < 0.05) continue;
      const bool in_crop =
          shared_area(crop, {static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, 0.01F, 0.01F}) > 0;
      ASSERT_EQ(contains(mask, x, y), in_crop && logit > 0) << x << "," << y;
    }
    EXPECT_GT(overlap_of(outline.box(), bounds_of(mask)), 0.95);
  }
}

TEST(Outlines, ClickedPiecesStayHoweverSmallAndATwinThatNobodyClickedGoes) {
  const auto logits = logits_of([](int x, int y) {
    const bool twins = y >= 40 && y < 60 && ((x >= 10 && x < 30) || (x >= 60 && x < 85));
    return twins || (x == 120 && y == 5) ? 50 : -50;
  });
  Outline outline;
  outline.assign(logits.data(), crop_shape.logit_side(), {0, 0, 512, 512}, hd,
                 std::array{Click{80, 200}, Click{482, 22}, Click{280, 200, false}});
  Mask mask;
  outline.draw(mask);
  EXPECT_TRUE(contains(mask, 80, 200) && contains(mask, 482, 22));
  EXPECT_FALSE(contains(mask, 280, 200));
}

TEST(Outlines, AFarSpeckIsDroppedAndANearHalfIsKeptAfterAClick) {
  const auto logits = logits_of([](int x, int y) {
    const bool halves = y >= 40 && y < 60 && ((x >= 30 && x < 50) || (x >= 56 && x < 70));
    return halves || (x == 120 && y == 5) ? 50 : -50;
  });
  Outline outline;
  outline.assign(logits.data(), crop_shape.logit_side(), {0, 0, 256, 256}, hd, std::array{Click{80, 100}});
  EXPECT_EQ(outline.box(), (Box{60, 80, 80, 40}));
  EXPECT_EQ(outline.area(), 34 * 20 * 4);
  outline.assign(logits.data(), crop_shape.logit_side(), {0, 0, 256, 256}, hd);
  EXPECT_EQ(outline.box(), (Box{60, 10, 182, 110}));
}

TEST(Clicks, TheWholeIsTheLargestMaskThatTheNetworkBelievesIn) {
  const Mask small{{{0, 0, 2}}}, middle{{{0, 0, 20}}}, large{{{0, 0, 200}}};
  EXPECT_EQ(meanings_of({{large, 0.6F}, {small, 0.1F}, {middle, 0.9F}}), (Meanings{small, middle, large}));
  EXPECT_EQ(meanings_of({{large, 0.1F}, {small, 0.9F}, {middle, 0.9F}}), (Meanings{small, large, middle}));
  EXPECT_EQ(meanings_of({{small, 0.1F}}), (Meanings{small, small, small}));
  EXPECT_EQ(meanings_of({}), Meanings{});
}

TEST(TargetMemories, KeepTheFirstForEverAndTheNewestFirstInAFixedSpace) {
  const auto device = cpu::make_nn_device(1);
  MemoryBank memory(*device, crop_shape);
  const std::vector<std::int8_t> logits = logits_of([](int, int) { return 0; });
  std::map<const void*, int> written;
  CropRequest recalled{};
  for (int frame = 0; frame <= 2000; ++frame) {
    const MemoryRequest request = memory.keep(logits, 0, frame % 4 == 0 && frame > 0);
    EXPECT_EQ(request.sure, frame == 0);
    written[request.entry] = written[request.pointer] = frame;
    memory.recall(recalled);
  }
  EXPECT_EQ(written.size(), memory_entries + memory_pointers);
  EXPECT_EQ((std::array{written[recalled.entries[0]], written[recalled.entries[1]], written[recalled.entries[2]],
                        written[recalled.entries[3]]}),
            (std::array{0, 2000, 1999, 1995}));
  for (int place = 0; place < memory_pointers; ++place)
    EXPECT_EQ(written[recalled.pointers[place]], place == 0 ? 0 : 2001 - place);
  EXPECT_EQ(recalled.age, oldest_age);
}

TEST(TargetMemories, ForgetTheRecentAndThenKeepNewOnesBesideWhatIsLeft) {
  const auto device = cpu::make_nn_device(1);
  MemoryBank memory(*device, crop_shape);
  const std::vector<std::int8_t> logits = logits_of([](int, int) { return 0; });
  CropRequest before{}, after{};
  for (int frame = 0; frame < 30; ++frame) {
    std::ignore = memory.keep(logits, 0, frame % 4 == 3);
    memory.recall(before);
  }
  memory.forget_recent();
  const MemoryRequest request = memory.keep(logits, 0, false);
  memory.recall(after);
  EXPECT_THAT(after.entries,
              testing::ElementsAre(before.entries[0], request.entry, before.entries[3], before.entries[3]));
  EXPECT_EQ(std::ranges::count(after.entries, request.entry), 1);
  EXPECT_EQ(std::ranges::count(after.pointers, before.pointers[memory_pointers - 1]), memory_pointers - 2);
}

constexpr Box person{600, 300, 40, 90};
constexpr Track lost_track{0, {}, 0, TrackState::lost};

MaskMeasurement good(const Box& box) { return {box, 0.9F, 8}; }

TEST(CropPolicies, TheFastTrackerSteersTheCropWhichWidensWhileTheTargetIsUnseen) {
  CropPolicy policy(person, person, crop_shape.side);
  const Box crop = policy.aim({0, {630, 300, 40, 90}, 1}, hd);
  EXPECT_NEAR(centre_of(crop).x, 650, 1e-3);
  EXPECT_NEAR(crop.width, 360, 1e-3);
  Box widest;
  for (int frame = 0; frame < 5000; ++frame) {
    EXPECT_FALSE(policy.see({}).seen);
    widest = policy.aim(lost_track, hd);
  }
  EXPECT_EQ(widest, (Box{0, 0, 1280, 720}));
}

TEST(CropPolicies, AFaintMaskOfASmallCropGivesWayToASureFastTrackerElsewhere) {
  for (const float visible : {1.0F, 8.0F}) {
    CropPolicy policy(person, person, 256);
    for (int pass = 1; pass <= 3; ++pass) {
      static_cast<void>(policy.aim({0, {200, 300, 40, 90}, 1}, hd));
      EXPECT_EQ(policy.see({person, 0.6F, visible}).forget, visible == 1 && pass == 3);
    }
  }
}

TEST(CropPolicies, OnlyANeighbourKeepsSuchAMaskFromGivingWay) {
  for (const bool has_neighbour : {false, true}) {
    CropPolicy policy(person, person, 256);
    for (int pass = 1; pass <= 3; ++pass) {
      static_cast<void>(policy.aim({0, {200, 300, 40, 90}, 1}, hd));
      const MaskMeasurement faint{
          .outline = person, .quality = 0.6F, .visible = 1, .crowded = true, .has_neighbour = has_neighbour};
      EXPECT_EQ(policy.see(faint).forget, !has_neighbour && pass == 3);
    }
  }
}

TEST(CropPolicies, AFastTrackerThatIsUncertainOrJumpsDoesNotSteer) {
  for (const Track& fast : {Track{0, {650, 300, 40, 90}, 0.4F, TrackState::uncertain}, Track{0, {900, 300, 40, 90}, 1}})
    EXPECT_NEAR(centre_of(CropPolicy(person, person, crop_shape.side).aim(fast, hd)).x, 620, 1e-3);
}

TEST(CropPolicies, ATargetThatWasLastSeenAsASliverComesBackAtItsOwnSizeButNotAsItsOccluder) {
  CropPolicy policy(person, person, crop_shape.side);
  EXPECT_TRUE(policy.see(good({600, 300, 3, 20})).seen);
  EXPECT_FALSE(policy.see({}).seen);
  for (int frame = 0; frame < 10; ++frame) {
    static_cast<void>(policy.aim(lost_track, hd));
    EXPECT_FALSE(policy.see(good({500, 200, 200, 300})).seen);
  }
  EXPECT_TRUE(policy.see(good(person)).seen);
}

TEST(CropPolicies, OnlyAGoodMaskIsRememberedHoweverFastItGrows) {
  CropPolicy policy(person, person, crop_shape.side);
  EXPECT_TRUE(policy.see(good(person)).remember);
  EXPECT_FALSE(policy.see({person, 0.3F, 8}).remember);
  EXPECT_TRUE(policy.see(good({600, 300, 80, 90})).remember);
}

TEST(CropPolicies, ALostFastTrackerIsPutBackOnTheTargetAndASureOneIsNot) {
  for (const Track& fast : {lost_track, Track{0, {10, 10, 40, 90}, 1}}) {
    CropPolicy policy(person, person, crop_shape.side);
    std::optional<Box> redirection;
    for (int frame = 0; frame < 3; ++frame) {
      EXPECT_FALSE(redirection);
      static_cast<void>(policy.aim(fast, hd));
      static_cast<void>(policy.see(good(person)));
      redirection = policy.redirection();
    }
    EXPECT_EQ(redirection, fast == lost_track ? std::optional(person) : std::nullopt);
  }
}

TEST(CropPolicies, AFastTrackerThatStaysLostIsPutOnAMaskThatCameBackByItselfOnlyLater) {
  CropPolicy policy(person, person, crop_shape.side);
  for (int frame = 0; frame < 5; ++frame) {
    static_cast<void>(policy.aim(lost_track, hd));
    static_cast<void>(policy.see({}));
  }
  for (int frame = 1; frame <= 10; ++frame) {
    static_cast<void>(policy.aim(lost_track, hd));
    EXPECT_TRUE(policy.see(good(person)).seen);
    EXPECT_EQ(policy.redirection().has_value(), frame == 10);
  }
}

TEST(CropPolicies, AFairMaskThatIsFaintlyOutOfViewKeepsATargetButDoesNotBringItBack) {
  CropPolicy policy(person, person, crop_shape.side);
  EXPECT_TRUE(policy.see({person, 0.8F, -0.5F}).seen);
  EXPECT_FALSE(policy.see({person, 0.3F, -0.5F}).seen);
  EXPECT_FALSE(policy.see({person, 0.8F, -0.5F}).seen);
  EXPECT_FALSE(CropPolicy(person, person, crop_shape.side).see({person, 0.8F, -3}).seen);
}

constexpr Box far_off{900, 300, 40, 90};

Verdict pass(CropPolicy& policy, const MaskMeasurement& measurement, const Track& fast = lost_track) {
  static_cast<void>(policy.aim(fast, hd));
  return policy.see(measurement);
}

CropPolicy small_crop_after_a_loss() {
  CropPolicy policy(person, person, 256);
  for (int unseen = 0; unseen < 5; ++unseen) pass(policy, {});
  return policy;
}

TEST(CropPolicies, AFaintMaskThatComesBackFarOffIsNeitherRememberedNorFollowedUntilItConvinces) {
  CropPolicy policy = small_crop_after_a_loss();
  for (int round = 0; round < 2; ++round) {
    for (int faint = 0; faint < 12; ++faint) {
      const Verdict verdict = pass(policy, {far_off, 0.9F, 2.5F});
      EXPECT_TRUE(verdict.seen && !verdict.remember);
      EXPECT_FALSE(policy.redirection());
    }
    EXPECT_FALSE(pass(policy, {far_off, 0.9F, 0.5F}).seen);
  }
  EXPECT_TRUE(pass(policy, good(far_off)).remember);
  EXPECT_TRUE(pass(policy, {far_off, 0.9F, 0.5F}).remember);
}

TEST(CropPolicies, AFaintMaskThatComesBackNearbyOrWithTheFastTrackerIsRememberedAtOnce) {
  CropPolicy nearby = small_crop_after_a_loss(), vouched_for = small_crop_after_a_loss();
  EXPECT_TRUE(pass(nearby, {{650, 300, 40, 90}, 0.9F, 2}).remember);
  EXPECT_TRUE(pass(vouched_for, {far_off, 0.9F, 2}, {0, far_off, 1}).remember);
}

TEST(CropPolicies, ASliverOfASmallCropIsSeenButNotRemembered) {
  CropPolicy policy(person, person, 256);
  const Verdict verdict = pass(policy, good({600, 300, 10, 90}));
  EXPECT_TRUE(verdict.seen && !verdict.remember);
  EXPECT_TRUE(pass(policy, good({600, 300, 20, 90})).remember);
}

TEST(Arbiters, BlendBoxesThatAgreeAndTakeTheMasksOtherwise) {
  const Track agreed = Arbiter().seen({0, {604, 300, 40, 90}, 0.9F}, good(person), person);
  EXPECT_GT(agreed.box.x, 601);
  EXPECT_LT(agreed.box.x, 603);
  EXPECT_EQ(agreed.state, TrackState::tracking);
  EXPECT_EQ(Arbiter().seen({0, {10, 10, 40, 90}, 1}, good(person), person).box, person);
  EXPECT_EQ(Arbiter().seen(lost_track, {person, 0.9F, 1}, person).state, TrackState::uncertain);
}

TEST(Arbiters, LetASureFastBoxStandInOnlyForAWhile) {
  Arbiter arbiter;
  int frames = 0;
  while (frames < 100 && arbiter.unseen({0, person, 1}, false).state != TrackState::lost) ++frames;
  EXPECT_EQ(frames, 25);
}

// The review of a cover goes by this to tell whether a target that left may have come back.
TEST(Arbiters, GiveALostTrackTheConfidenceOfTheBestGuess) {
  Arbiter arbiter;
  static_cast<void>(arbiter.unseen(lost_track, false));
  for (const Track& guess : {Track{0, person, 0.3F, TrackState::lost}, Track{0, person, 0.4F, TrackState::lost}})
    EXPECT_EQ(arbiter.unseen(guess, false), guess);
  EXPECT_EQ(arbiter.unseen({0, person, 1}, true), (Track{0, person, 0.45F, TrackState::lost}));
}

TEST(Arbiters, NeverCallAnUnseenTargetTracked) {
  Arbiter arbiter;
  const Track sure{0, person, 1};
  for (int frame = 0; frame < 5; ++frame) EXPECT_EQ(arbiter.unseen(sure, false).state, TrackState::uncertain);
  EXPECT_EQ(arbiter.unseen(sure, true).state, TrackState::uncertain);
  EXPECT_EQ(arbiter.unseen(lost_track, false).state, TrackState::lost);
  EXPECT_EQ(arbiter.seen(lost_track, good(person), person).state, TrackState::tracking);
}

}  // namespace
}  // namespace saccade::test
