#include <gmock/gmock.h>

#include <functional>
#include <random>

#include "core/checks.hpp"
#include "fixture.hpp"
#include "library/pipeline.hpp"
#include "studio.hpp"

namespace saccade::test {
namespace {

using tracking::Corners;
using tracking::Perspective;
using tracking::Vec2;

/// The shot at a frame, as a number so that motions are easy to write.
using Script = std::function<Shot(float)>;

float corner_error(const Quad& quad, const Corners& truth) {
  return tracking::surface::distance_between(Corners::of(quad), truth);
}

Marker marker_on(const Corners& card, Vec2 point = {0.4F, 0.55F}) {
  const Vec2 place = Perspective::onto(card)(point);
  return {place.x, place.y};
}

float marker_error(Marker found, Marker truth) { return std::hypot(found.x - truth.x, found.y - truth.y); }

Shot wheeling(float time) {
  return {card_at({110 + 1.5F * time, 96 - 0.4F * time}, 120 - 1.3F * time, 0.05F * time, 0.012F * time)};
}

class Surfaces : public TrackerTest {
 protected:
  void SetUp() override {
    TrackerTest::SetUp();
    if (!IsSkipped() && !HasFailure()) tracker = make_tracker();
  }

  /// Adds the script's card as target 0, and a point of it as target 1 if it has a marker.
  void begin(Script given, bool with_marker = true) {
    script = std::move(given);
    const Image first = studio.film(script(0));
    tracker.add_quad(first, script(0).card.quad());
    if (with_marker) tracker.add_marker(first, marker_on(script(0).card));
  }

  std::span<const Track> step() { return tracker.update(studio.film(script(static_cast<float>(++frame)))); }

  /// Each frame up to `last` must be tracked to within so many pixels.
  void expect_held(int last, float tolerance) {
    while (frame < last) {
      const std::span<const Track> tracks = step();
      const Corners truth = script(static_cast<float>(frame)).card;
      for (const Track& track : tracks) ASSERT_EQ(track.state, TrackState::tracking) << frame << ": " << track;
      ASSERT_LT(corner_error(tracker.quad(0), truth), tolerance) << frame;
      if (tracks.size() < 2) continue;
      ASSERT_LT(marker_error(tracker.centre(1), marker_on(truth)), tolerance) << frame;
    }
  }

  Studio studio;
  Tracker tracker{Settings{.backend = Backend::cpu, .tuning = {}}};
  Script script;
  int frame = 0;
};
SACCADE_TEST_ON_BOTH_BACKENDS(Surfaces);

TEST_P(Surfaces, AreFollowedInPerspectiveToAFractionOfAPixel) {
  begin(wheeling);
  expect_held(25, 0.5F);
  EXPECT_NEAR(tracker.angle(0), 0.05 * 25 * 180 / tracking::pi, 2);
}

TEST_P(Surfaces, DoNotDriftThereAndBack) {
  begin([](float time) { return wheeling(12 - std::abs(12 - time)); });
  expect_held(23, 0.5F);
  expect_held(24, 0.15F);
}

TEST_P(Surfaces, HoldThroughBlur) {
  const auto across = [](float time) { return 128 - 50 * std::cos(0.3F * time); };
  begin([=](float time) {
    return Shot{.card = card_at({across(time), 96}, 110), .blur = {across(time + 0.25F) - across(time - 0.25F), 0}};
  });
  expect_held(14, 1);
}

TEST_P(Surfaces, ABlankCardIsHeldByItsEdges) {
  begin([](float time) { return Shot{.card = wheeling(time).card, .texture = 0}; }, false);
  expect_held(15, 1);
}

TEST_P(Surfaces, AScreenIsHeldWhileItsPictureScrollsAndChanges) {
  begin(
      [](float time) {
        return Shot{wheeling(0.5F * time).card, time < 14 ? 1U : 2U, {0.012F * time, 0.004F * time}, true};
      },
      false);
  expect_held(8, 2);
  expect_held(20, 0.7F);
}

TEST_P(Surfaces, AScreenThatIsDrawnWideIsStillHeldByItsEdges) {
  const auto shot = [](float time) { return Shot{card_at({110 + time, 96}, 150), 1, {0.012F * time, 0}, true}; };
  const auto wide = [](float time) { return Geometry(Box{29.5F + time, 34.25F, 161, 123.5F}).quad(); };
  tracker.add_quad(studio.film(shot(0)), wide(0));
  for (int at = 1; at <= 12; ++at) tracker.update(studio.film(shot(static_cast<float>(at))));
  EXPECT_LT(corner_error(tracker.quad(0), Corners::of(wide(12))), 1);
}

TEST_P(Surfaces, AMarkerInTheFlatMiddleOfAStickerIsSure) {
  const auto shot = [](int at) {
    return Shot{.card = card_at({100 + 0.7F * static_cast<float>(at), 96}, 9),
                .texture = 0,
                .has_bezel = true,
                .wall_pan = {0.7F * static_cast<float>(at), 0}};
  };
  tracker.add_marker(studio.film(shot(0)), {100, 96});
  for (int at = 1; at <= 10; ++at)
    EXPECT_EQ(tracker.update(studio.film(shot(at)))[0].state, TrackState::tracking) << at;
}

TEST_P(Surfaces, AQuadIsHeldWhileHalfOfItIsHidden) {
  begin([](float time) { return Shot{.card = wheeling(0.5F * time).card, .blocker = {0, 0, 8 * time, 192}}; }, false);
  expect_held(14, 1);
}

TEST_P(Surfaces, AreLostWhenGoneAndFoundAgainTurnedAndSmaller) {
  begin([](float time) {
    return time < 6 ? wheeling(time) : time < 14 ? Shot{} : Shot{card_at({170, 110}, 95, -0.35F)};
  });
  expect_held(5, 0.5F);
  while (frame < 13) {
    for (const Track& track : step()) EXPECT_TRUE(frame < 8 || track.state == TrackState::lost) << frame << track;
  }
  while (frame < 26) step();
  expect_held(28, 0.5F);
}

TEST_P(Surfaces, AHiddenQuadIsCarriedByAWallThatItHasMovedWith) {
  begin(
      [](float time) {
        const Box cover{68 + time, 54, 100, 76};
        return Shot{.card = card_at({118 + time, 92}, 100), .blocker = time > 8 ? cover : Box{}, .wall_pan = {time, 0}};
      },
      false);
  expect_held(8, 0.5F);
  while (frame < 16) {
    ASSERT_EQ(step()[0].state, TrackState::uncertain) << frame;
    ASSERT_LT(corner_error(tracker.quad(0), script(static_cast<float>(frame)).card), 1.5F) << frame;
  }
}

TEST_P(Surfaces, AQuadTooSmallForPatchesIsHeldByItsSurroundings) {
  const auto plate = [](const Corners& card) {
    const Perspective map = Perspective::onto(card);
    return Corners{{map({0.4F, 0.45F}), map({0.6F, 0.45F}), map({0.6F, 0.55F}), map({0.4F, 0.55F})}};
  };
  tracker.add_quad(studio.film(wheeling(0)), plate(wheeling(0).card).quad());
  for (int at = 1; at <= 10; ++at) {
    const Shot shot = wheeling(static_cast<float>(at));
    ASSERT_EQ(tracker.update(studio.film(shot))[0].state, TrackState::tracking) << at;
    ASSERT_LT(corner_error(tracker.quad(0), plate(shot.card)), 0.7F) << at;
  }
}

TEST_P(Surfaces, AMarkersBoxIsCentredOnIt) {
  begin(wheeling);
  const Box box = step()[1].box;
  EXPECT_LT(marker_error({box.x + box.width / 2, box.y + box.height / 2}, tracker.centre(1)), 1e-3F);
}

TEST_P(Surfaces, BadPlacesAreRefusedWithNothingChanged) {
  const Shot blank{.card = card_at({128, 96}, 120), .texture = 0};
  const Image image = studio.film(blank);
  const auto refusal = [](const std::string& words) {
    return testing::ThrowsMessage<InputError>(testing::HasSubstr(words));
  };
  EXPECT_THAT([&] { tracker.add_marker(image, {128, 96}); }, refusal("marker 128,96 is on a blank patch"));
  EXPECT_THAT([&] { tracker.add_quad(image, {{{{10, 10}, {90, 90}, {90, 10}, {10, 90}}}}); }, refusal("cross"));
  EXPECT_THAT([&] { tracker.add_quad(image, {{{{10, 10}, {50, 10}, {90, 10}, {10, 90}}}}); }, refusal("in a line"));
  EXPECT_EQ(tracker.add_quad(image, blank.card.quad()), 0);
  EXPECT_THAT([&] { tracker.correct(0, image, {10, 10, 20, 20}); }, refusal("is a quad, and cannot become a box"));
  EXPECT_EQ(tracker.quad(0), blank.card.quad());
}

TEST_P(Surfaces, KindsMixAndComeAndGoWithoutTouchingEachOther) {
  const Corners first = wheeling(0).card;
  const Box on_wall{200, 140, 40, 40};
  Tracker alone = make_tracker();
  Image image = studio.film(wheeling(0));
  const TargetId spare_marker = tracker.add_marker(image, marker_on(first));
  const TargetId spare_box = tracker.add(image, {5, 5, 30, 30});
  const TargetId quad = tracker.add_quad(image, first.quad());
  const TargetId box = tracker.add(image, on_wall);
  alone.add_quad(image, first.quad());
  for (int at = 1; at <= 6; ++at) {
    if (at == 2) tracker.remove(spare_marker);
    if (at == 4) tracker.remove(spare_box);
    image = studio.film(wheeling(static_cast<float>(at)));
    const Track last = tracker.update(image).back();
    alone.update(image);
    EXPECT_EQ(last.id, box);
    EXPECT_TRUE(on_track(last, on_wall)) << at;
    EXPECT_EQ(tracker.quad(quad), alone.quad(0)) << at;
  }
}

// A GPU gives a lone quad many blocks, some quads a few each, and a crowd of them one each.
TEST_P(Surfaces, AQuadsTrackDoesNotDependOnHowManyThereAre) {
  begin(wheeling, false);
  std::vector<Quad> alone;
  while (frame < 3) {
    step();
    alone.push_back(tracker.quad(0));
  }
  for (const int count : {5, GetParam() == Backend::cuda ? 100 : 2}) {
    studio = {};
    frame = 0;
    tracker = make_tracker();
    const Image first = studio.film(script(0));
    for (int added = 0; added < count; ++added) tracker.add_quad(first, script(0).card.quad());
    for (const Quad& expected : alone) {
      step();
      EXPECT_EQ(tracker.quad(0), expected) << count << " quads, frame " << frame;
    }
  }
}

TEST_P(Surfaces, ResumeWhereTheyAreToldWithTheViewOfTheirKeyframe) {
  Pipeline pipeline({.settings = {.backend = GetParam(), .tuning = {}}});
  const Corners first = wheeling(0).card;
  const Corners later = wheeling(20).card;
  const Turn turn{57};
  pipeline.start({.image = studio.film(wheeling(0)), .pixels = {}},
                 std::array{TargetStart{0, {first.quad()}, Geometry(later.quad(), turn)},
                            TargetStart{1, {marker_on(first)}, Geometry(marker_on(later), turn, 19)}});
  const std::span<const Observation> rows = pipeline.step({.image = studio.film(wheeling(21)), .pixels = {}});
  EXPECT_LT(corner_error(rows[0].geometry.quad(), wheeling(21).card), 0.5F);
  EXPECT_LT(marker_error(rows[1].geometry.centre(), marker_on(wheeling(21).card)), 0.5F);
  EXPECT_NEAR(rows[0].angle(), 60, 1);

  const Inspection seen = pipeline.diagnostics().inspect(0);
  EXPECT_GT(std::ranges::count(seen.patches, true, &PatchOutline::is_kept), 30);
  EXPECT_GT(std::ranges::count(seen.patches, false, &PatchOutline::is_kept), 5) << "the wall has not moved with it";
}

// Projects refuse a row that is no quad, so even the guess at a lost one must be.
TEST_P(Surfaces, AnyQuadOnAnyFramesStaysAQuad) {
  std::mt19937 random(5);
  std::vector<std::uint8_t> bytes(std::size_t{96} * 96);
  const auto noise = [&](int width, int height) {
    std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random()); });
    return Image{width, height, PixelFormat::grey, {{{bytes.data(), width}}}};
  };
  const Image first = noise(96, 96);
  tracker.add_marker(first, {0, 95.9F});
  for (TargetId last = 0; last < 10;) {
    const float reach = std::array{8.0F, 100.0F, 3000.0F}.at(last % 3);
    std::uniform_real_distribution<float> place(48 - reach, 48 + reach);
    Quad quad;
    for (Corner& corner : quad.corners) corner = {place(random), place(random)};
    try {
      last = tracker.add_quad(first, quad);
    } catch (const InputError&) {
      continue;
    }
  }
  for (const auto& [width, height] : {std::pair{96, 96}, {1, 1}, {96, 2}, {3, 96}, {96, 96}, {40, 40}}) {
    for (const Track& track : tracker.update(noise(width, height))) {
      EXPECT_EQ(quad_fault(tracker.quad(track.id)), "") << track;
      EXPECT_TRUE(track.confidence >= 0 && track.confidence <= 1) << track;
    }
  }
}

}  // namespace
}  // namespace saccade::test
