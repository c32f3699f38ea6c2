#include "gui/view.hpp"

#include <gtest/gtest.h>

#include "gui/painting.hpp"
#include "gui/panels/time_axis.hpp"

namespace saccade::gui {
namespace {

const Rect stage{{100, 50}, {900, 450}};

void expect_near(Point actual, Point expected) {
  EXPECT_NEAR(actual.x, expected.x, 0.01);
  EXPECT_NEAR(actual.y, expected.y, 0.01);
}

TEST(Mapping, LetterboxesInProportion) {
  expect_near(Mapping(stage, {200, 200}, 1, {}).picture().min, {300, 50});
  expect_near(Mapping(stage, {400, 100}, 1, {}).picture().min, {100, 150});
  const Mapping anamorphic(stage, {200, 200}, 1.5F, {});
  expect_near(anamorphic.picture().size(), {600, 400});
  expect_near(anamorphic.to_source({203, 52}), {1, 1});
}

TEST(Mapping, ZoomsAboutThePointer) {
  const Mapping whole(stage, {1600, 800}, 1, {});
  const Point pivot{300, 200};
  const Mapping close(stage, {1600, 800}, 1, whole.zoomed(4, pivot));
  expect_near(close.to_source(pivot), whole.to_source(pivot));
  expect_near(close.picture().size(), {3200, 1600});
  EXPECT_EQ(close.zoomed(0.01F, pivot).zoom, 1);
  EXPECT_EQ(close.zoomed(1000, pivot).zoom, Mapping::max_zoom);
}

TEST(Mapping, PansNoFurtherThanThePicturesEdge) {
  const Mapping close(stage, {1600, 800}, 1, {.zoom = 2});
  expect_near(Mapping(stage, {1600, 800}, 1, close.panned({30, -20})).picture().min,
              close.picture().min + Point(30, -20));
  expect_near(Mapping(stage, {1600, 800}, 1, close.panned({9000, 9000})).picture().min, stage.min);
}

TEST(DisplayScale, TurnsCursorsIntoPointsOnX11AndWayland) {
  expect_near(DisplayScale{1.5F, 1}.to_points({300, 150}), {200, 100});
  expect_near(DisplayScale{2, 2}.to_points({300, 150}), {300, 150});
}

TEST(Grips, FindSidesCornersAndTheMiddleEvenOfATinyBox) {
  const Rect box{{100, 100}, {200, 160}};
  EXPECT_EQ(grip_at(box, {97, 98}), (Grip{-1, -1}));
  EXPECT_EQ(grip_at(box, {150, 161}), (Grip{0, 1}));
  EXPECT_EQ(grip_at(box, {150, 130}), Grip{});
  EXPECT_EQ(grip_at(box, {220, 130}), std::nullopt);
  EXPECT_EQ(grip_at({{0, 0}, {8, 8}}, {4, 4}), Grip{});
}

TEST(Grips, PullPastTheOppositeSideAndStayInThePicture) {
  const Rect box{{10, 10}, {30, 30}}, bounds{{0, 0}, {100, 100}};
  EXPECT_EQ(pulled(box, {-1, 0}, {35, 7}, bounds).box(), (Box{30, 10, 15, 20}));
  EXPECT_EQ(pulled(box, {1, 1}, {500, 5}, bounds).box(), (Box{10, 10, 90, 25}));
  EXPECT_EQ(pulled(box, {}, {-500, 5}, bounds).box(), (Box{-10, 15, 20, 20}));
}

TEST(TimeAxis, IsFrameExactDeepInALongClip) {
  const TimeAxis axis{120, 800, {5'000'000.5, 40}};
  for (int frame = 5'000'001; frame < 5'000'040; ++frame) EXPECT_EQ(axis.frame_at(axis.middle_of(frame)), frame);
  EXPECT_EQ(axis.frame_at(-1000), 5'000'000);
}

TEST(ClockText, CarriesIntoMinutesAndHours) {
  EXPECT_EQ(clock_text(5.6), "0:05.60");
  EXPECT_EQ(clock_text(59.999), "1:00.00");
  EXPECT_EQ(clock_text(3723.5), "1:02:03.50");
}

}  // namespace
}  // namespace saccade::gui
