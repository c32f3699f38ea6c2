#include "gui/panels/lane_columns.hpp"

#include <gmock/gmock.h>

#include <random>

namespace saccade::gui {
namespace {

TEST(LaneColumns, FollowEditsAsIfMadeAnew) {
  std::mt19937 random(3);
  const auto up_to = [&](int most) { return static_cast<int>(random() % most); };
  for (const TimeAxis& axis : {TimeAxis{10, 170, {0, 3000}}, TimeAxis{10, 900, {700.5, 400}}}) {
    project::FrameMap<Observation> rows;
    LaneColumns kept;
    for (int edit = 0; edit < 200; ++edit) {
      const int first = up_to(3000), last = first + up_to(400);
      const Observation row{.confidence = static_cast<float>(up_to(100)) / 100,
                            .state = static_cast<TrackState>(up_to(3))};
      if (edit % 3 == 0) rows.erase(first, last);
      for (int frame = first; edit % 3 != 0 && frame <= last; ++frame) rows.set(frame, row);
      ASSERT_TRUE(std::ranges::equal(kept.of(rows, axis), LaneColumns().of(rows, axis))) << "edit " << edit;
    }
  }
}

TEST(LaneColumns, ShowTheWorstOfTheirFrames) {
  project::FrameMap<Observation> rows;
  for (int frame = 0; frame < 1024; ++frame) rows.set(frame, {});
  rows.set(600, {.confidence = 0.25F, .state = TrackState::lost});
  LaneColumns lane;
  const std::array<LaneColumns::Column, 2> expected{{{0, 1, TrackState::tracking, 1}, {1, 2, TrackState::lost, 0.25F}}};
  EXPECT_TRUE(std::ranges::equal(lane.of(rows, {0, 2, {0, 1024}}), expected));
}

}  // namespace
}  // namespace saccade::gui
