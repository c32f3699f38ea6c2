#include "eval/hiding.hpp"

#include <gmock/gmock.h>

#include "document/second_opinion.hpp"

namespace saccade::test {
namespace {

using testing::ElementsAre;
using testing::SizeIs;
using enum TrackState;

constexpr Box picture{0, 0, 400, 400};
constexpr Box middle{180, 180, 40, 40};
constexpr Box elsewhere{60, 300, 40, 40};

TEST(Cover, StopsWanderingOnceItsTargetHasGone) {
  const auto places = [](const Box& last_seen, double time_s, TrackState state = lost) {
    return places_to_cover({0, elsewhere, 0, state}, time_s, {last_seen, 0, 10}, 0.25F, picture);
  };
  const Box at_edge{370, 100, 40, 40};
  EXPECT_THAT(places(at_edge, 10.2), SizeIs(2));
  EXPECT_THAT(places(at_edge, 11), ElementsAre(Box{350, 80, 80, 80}));
  EXPECT_THAT(places(at_edge, 9), SizeIs(1)) << "before it comes in";
  EXPECT_THAT(places(at_edge, 11, uncertain), SizeIs(2));
  EXPECT_THAT(places(middle, 11), SizeIs(2)) << "it may only be behind something";
}

TEST(Cover, WidensAsTheBoxShrinks) {
  const auto width = [](float keyframe_side) {
    return places_to_cover({.geometry = middle, .keyframe_side = keyframe_side}, 0, {middle}, 0.25F, picture)
        .at(0)
        .width;
  };
  EXPECT_EQ(width(20), 60);
  EXPECT_EQ(width(60), 80);
  EXPECT_EQ(width(400), 100);
}

TEST(Cover, LiesOnBothOpinionsWhereTheyDiffer) {
  const Observation track{.geometry = middle, .second = SecondOpinion{elsewhere}};
  EXPECT_THAT(places_to_cover(track, 0, {middle}, 0, picture), ElementsAre(middle, elsewhere));
}

TEST(Cover, StaysWhereOneDirectionLostItsTargetWhileOnlyTheOtherIsSure) {
  const Observation sure{0, middle}, other{0, elsewhere}, guess{0, Box{300, 300, 40, 40}, 0, lost};
  const Observation one_sided = project::checked(guess, other);
  const std::vector rows{sure, one_sided, guess, one_sided, one_sided, project::checked(other, other)};
  project::Document document;
  SurePlace place{middle};
  for (int frame = 0; frame < std::ssize(rows); ++frame) {
    document.targets[0].rows.set(frame, rows[frame]);
    place.follow(rows[frame], 0);
    const std::vector<Box> covers = places_to_cover(rows[frame], 0, place, 0, picture);
    EXPECT_EQ(area_outside(covers, middle) == 0, frame < 5) << frame;
    EXPECT_EQ(area_outside(covers, elsewhere) == 0, frame > 0) << frame;
    EXPECT_EQ(places_to_cover(rows[frame], 0, document.sure_places(frame).at(0), 0, picture), covers) << frame;
  }
}

TEST(SecondOpinions, FillOnlyWhatIsDoubtful) {
  const Observation sure{0, middle}, other{0, elsewhere}, guess{0, elsewhere, 0, lost};
  EXPECT_EQ(project::checked(guess, sure).box(), middle);
  EXPECT_EQ(project::checked(guess, sure).second, (SecondOpinion{elsewhere, lost}));
  EXPECT_EQ(project::checked(sure, other).box(), middle);
}

TEST(Hiding, CountsOnlyTheMissesThatAreNotListed) {
  project::Document document;
  GroundTruth truth(200, Region{180, 180, 40, 40});
  for (int frame = 0; frame < 200; ++frame) {
    document.targets[0].rows.set(frame, {0, middle, 1, frame == 100 ? lost : tracking, {}, frame / 30.0});
  }
  // The cover reaches 10 pixels past the box.
  truth[10]->x += 15;
  truth[11]->x += 25;
  truth[12]->x += 35;
  truth[100]->x += 100;
  const eval::HidingScores scores = eval::score_hiding(document, truth, picture);
  EXPECT_EQ(scores.quarter_shown, 2);
  EXPECT_EQ(scores.half_shown, 1);
  EXPECT_EQ(scores.listed, 3);
  EXPECT_NEAR(scores.covered, (199 * 3600 + 6400) / 160000.0, 1e-3);
}

}  // namespace
}  // namespace saccade::test
