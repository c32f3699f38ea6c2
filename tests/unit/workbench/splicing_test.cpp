#include <gmock/gmock.h>

#include "replayed.hpp"
#include "square_source.hpp"
#include "support/backends.hpp"

namespace saccade::project {
namespace {

using test::SquareSource;

/// The two squares, each tracked over frames 0 to 30.
class Splicing : public test::BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    Project project;
    project.source = {SourceKind::demo, "squares", {}, SquareSource::width, SquareSource::height};
    project.settings = {GetParam(), 0, 7, {.particles = 256}};
    project.document.tuning = project.settings.tuning;
    executor.emplace(project, ExecutorOptions{GetParam(), 1});
    apply(Place{0, 0, SquareSource::box(0, 0), "top"}, Place{1, 0, SquareSource::box(1, 0), "bottom"}, Follow{0, 30});
  }

  void apply(const auto&... commands) { (executor->apply(commands, frames), ...); }
  [[nodiscard]] const Document& document() const { return executor->document(); }

  /// For every fifth frame up to 35: on which square the target is, '-' if it is absent, or '?' if it is not tracked.
  [[nodiscard]] std::string story(TargetId id) const {
    std::string text;
    for (int frame = 0; frame <= 35; frame += 5) {
      const Observation* row = document().row(id, frame);
      if (row) {
        EXPECT_EQ(row->id, id);
      }
      text += row ? (row->box().y < 46 ? 't' : 'b') : (document().targets.at(id).absent_at(frame) ? '-' : '?');
    }
    return text;
  }

  void expect_refused(const Command& command, const std::string& reason) {
    const std::string before = to_text(executor->project());
    EXPECT_THAT([&] { apply(command); }, testing::ThrowsMessage<InputError>(testing::HasSubstr(reason)));
    EXPECT_EQ(to_text(executor->project()), before);
  }

  FrameStore frames{std::make_unique<SquareSource>()};
  std::optional<Executor> executor;
};

TEST_P(Splicing, ASwapExchangesWhatIsTrackedOnToo) {
  apply(Swap{0, 15, 1}, Follow{30, 35});
  EXPECT_EQ(story(0), "tttbbbbb");
  EXPECT_EQ(story(1), "bbbttttt");
  apply(Undo{});
  EXPECT_EQ(story(0) + story(1), "ttttttt?bbbbbbb?");
}

TEST_P(Splicing, AMergeMendsASplit) {
  apply(Split{0, 15, 2}, Follow{0, 35}, Follow{35, 0});
  EXPECT_EQ(story(0), "ttt-----");
  EXPECT_EQ(story(2), "---ttttt");
  EXPECT_EQ(executor->next_id(), 3);
  apply(Merge{2, 0}, Follow{35, 36});
  EXPECT_EQ(story(2), "tttttttt");
  EXPECT_TRUE(document().row(2, 36));
  EXPECT_THAT(document().ids(), testing::ElementsAre(1, 2));
  apply(Undo{});
  EXPECT_EQ(story(0) + story(2), "ttt--------ttttt");
}

TEST_P(Splicing, AMergeKeepsTheSurerRowAndTheAbsenceBetween) {
  apply(Place{2, 25, SquareSource::box(0, 25)}, Follow{25, 35, 2}, Merge{0, 2});
  EXPECT_EQ(story(0), "tttttttt");
  apply(Undo{}, End{0, 10}, Merge{0, 2});
  EXPECT_EQ(story(0), "ttt--ttt");
}

TEST_P(Splicing, AStartHoldsUntilAnEarlierKeyframe) {
  apply(Start{0, 15}, Follow{30, 0});
  EXPECT_EQ(story(0), "---tttt?");
  EXPECT_EQ(document().targets.at(0).rows.first_from(0), 15);
  apply(Place{0, 5, SquareSource::box(0, 5)}, Follow{0, 30});
  EXPECT_EQ(story(0), "-tttttt?");
  EXPECT_TRUE(document().row(0, 14));
}

TEST_P(Splicing, FoundTargetsStayFoundUnlessMixedWithDrawnOnes) {
  Detect detections;
  for (int frame = 0; frame <= 30; ++frame) detections.rows.emplace_back(frame, Detection{SquareSource::box(0, frame)});
  apply(Delete{0}, detections, Follow{0, 30, {}, Follow::Mode::find}, Split{2, 15, 3});
  EXPECT_EQ(story(2) + story(3), "ttt--------tttt?");
  EXPECT_TRUE(document().targets.at(2).is_found && document().targets.at(3).is_found);
  apply(Swap{3, 20, 1}, Follow{30, 35});
  EXPECT_EQ(story(1) + story(3), "bbbbtttt---tbbbb");
}

TEST_P(Splicing, ARefusedEditLeavesTheFoundTargetsGoing) {
  Detect detections;
  for (int frame = 0; frame <= 30; ++frame) detections.rows.emplace_back(frame, Detection{SquareSource::box(0, frame)});
  apply(Delete{0}, detections, Follow{0, 15, {}, Follow::Mode::find});
  expect_refused(RemoveKeyframe{1, 7}, "no keyframe");
  expect_refused(Place{1, 15, Marker{110, 90}}, "cannot correct it");
  apply(Follow{15, 30, {}, Follow::Mode::find});
  EXPECT_THAT(document().ids(), testing::ElementsAre(1, 2));
  EXPECT_EQ(story(2), "ttttttt?");
}

TEST_P(Splicing, AFoundTargetThatIsCorrectedStaysAbsentBeforeItCame) {
  Detect detections;
  for (int frame = 10; frame <= 30; ++frame)
    detections.rows.emplace_back(frame, Detection{SquareSource::box(0, frame)});
  apply(Delete{0}, detections, Follow{10, 30, {}, Follow::Mode::find});
  EXPECT_EQ(story(2), "??ttttt?");
  apply(Place{2, 30, SquareSource::box(0, 30)});
  EXPECT_EQ(story(2), "--ttttt?");
}

TEST_P(Splicing, NobodyIsUncoveredAndAProjectKeepsIt) {
  Styling styling = usual_styling(RecordStyle::blur);
  styling.own[0] = usual_effect(RecordStyle::clean);
  apply(SetStyling{styling}, Split{0, 15, 2});
  EXPECT_TRUE(document().styling.hides(2));
  apply(Merge{0, 2}, Swap{0, 20, 1}, Start{1, 5});
  EXPECT_TRUE(document().styling.hides(0));

  const std::string text = to_text(executor->project());
  Project stored = parse(text);
  EXPECT_EQ(stored.document.styling, document().styling);
  EXPECT_EQ(unused_id(stored), 3);
  stored.document = test::replayed(stored, frames, GetParam(), 1);
  EXPECT_EQ(to_text(stored), text);
  apply(Undo{}, Undo{}, Undo{});
  EXPECT_EQ(document().styling, styling);
}

TEST_P(Splicing, WhatMakesNoTrackIsRefused) {
  apply(Place{2, 0, Marker{22, 28}, "dot"});
  expect_refused(Merge{0, 1}, "top and bottom are in two places on frame 0");
  expect_refused(Merge{0, 2}, "top is a box and dot is a marker");
  expect_refused(Swap{0, 5, 0}, "two different targets");
  expect_refused(Swap{0, 60, 1}, "bottom is not tracked on frame 60");
  expect_refused(Split{0, 0, 3}, "top is not surely seen before frame 0");
  expect_refused(Split{0, 5, 1}, "there is a target 1 already");
  expect_refused(Start{0, 31}, "top is not surely seen from frame 31 on");
  expect_refused(Merge{0, 9}, "there is no target 9");
}

SACCADE_TEST_ON_BOTH_BACKENDS(Splicing);

}  // namespace
}  // namespace saccade::project
