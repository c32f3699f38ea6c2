#include <gmock/gmock.h>

#include "replayed.hpp"
#include "square_source.hpp"
#include "support/backends.hpp"
#include "workbench/measurer.hpp"
#include "workbench/tracking_jobs.hpp"

namespace saccade::workbench {
namespace {

using namespace project;
using test::SquareSource;
using Rows = std::map<int, Observation>;

Rows rows_of(const Document& document, TargetId id, int first = 0, int last = last_frame) {
  Rows rows;
  document.targets.at(id).rows.for_each(first, last, [&](int frame, const Observation& row) { rows[frame] = row; });
  return rows;
}

class ExecutorTest : public test::BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    Project project;
    project.source = {SourceKind::demo, "squares", {}, SquareSource::width, SquareSource::height};
    project.settings = {GetParam(), 0, 7, {.particles = 256}};
    project.document.tuning = project.settings.tuning;
    open(project);
  }

  void open(const Project& project) {
    executor.emplace(project, ExecutorOptions{GetParam(), 1, [this](const std::string& text) { warnings += text; }});
  }
  void apply(const Command& command) { executor->apply(command, frames); }
  void place(TargetId id, int frame) { apply(Place{id, frame, SquareSource::box(id, frame)}); }
  [[nodiscard]] Rows rows(TargetId id, int first = 0, int last = last_frame) const {
    return rows_of(executor->document(), id, first, last);
  }

  /// As the window does it.
  void correct(TargetId id, int frame, const Box& box) { edit_keyframe(id, frame, Place{id, frame, box}); }

  void edit_keyframe(TargetId id, int frame, const Command& edit) {
    const Target before = executor->document().targets.at(id);
    apply(edit);
    TrackingJobs jobs(*executor);
    jobs.retrack(id, frame, before);
    while (!jobs.empty()) jobs.step(frames);
  }

  void expect_on_square(TargetId id, int square, int first, int last) const {
    for (int frame = first; frame <= last; ++frame) {
      const Observation* row = executor->document().row(id, frame);
      ASSERT_TRUE(row) << "frame " << frame;
      const Box truth = SquareSource::box(square, frame);
      EXPECT_NEAR(row->box().x + row->box().width / 2, truth.x + truth.width / 2, 3) << "frame " << frame;
      EXPECT_NEAR(row->box().y + row->box().height / 2, truth.y + truth.height / 2, 3) << "frame " << frame;
    }
  }

  project::FrameStore frames{std::make_unique<SquareSource>()};
  std::string warnings;
  std::optional<project::Executor> executor;
};

TEST_P(ExecutorTest, ACheckFillsALongGapAsOneUnbrokenTrack) {
  const Project empty = executor->project();
  place(1, 29);
  apply(Follow{29, 0});
  const Rows unbroken = rows(1);

  Project with_gap = empty;
  Target& target = with_gap.document.targets[1];
  target.keyframes[0] = Keyframe::box;
  for (int frame = 0; frame <= 29; ++frame) {
    const bool is_lost = frame >= 5 && frame < 25;
    target.rows.set(frame, is_lost ? Observation{1, SquareSource::box(0, 0), 0, TrackState::lost}
                                   : Observation{1, SquareSource::box(1, frame)});
  }
  open(with_gap);
  apply(Follow{29, 0, {}, Follow::Mode::check});
  for (const auto& [frame, row] : rows(1, 5, 24)) {
    EXPECT_EQ(row.box(), unbroken.at(frame).box()) << frame;
    EXPECT_EQ(row.confidence, unbroken.at(frame).confidence) << frame;
  }
}

TEST_P(ExecutorTest, ACheckThatDisputesFiveSureRowsStartsAfreshFromTheFirstTrack) {
  Project swapped = executor->project();
  Target& target = swapped.document.targets[1];
  target.keyframes[0] = Keyframe::box;
  for (int frame = 0; frame <= 29; ++frame) target.rows.set(frame, {1, SquareSource::box(frame < 20 ? 1 : 0, frame)});
  open(swapped);
  apply(Follow{29, 0, {}, Follow::Mode::check});
  for (const auto& [frame, row] : rows(1, 1, 28))
    EXPECT_EQ(is_disputed(row.box(), row.second), frame >= 15 && frame < 20) << frame;
}

TEST_P(ExecutorTest, MeasurementsThatWereMadeForMarksAreStillNews) {
  place(1, 0);
  Measurer measurer(*executor, executor->project().source);
  EXPECT_EQ(measurer.recent()->unit, "px");
  apply(SetMeasuring{{.ruler = Ruler{0, {0, 0}, {100, 0}, 50, "cm"}, .drawing = {true, true, true, 0.2}}});
  static_cast<void>(measurer.marks_at(0, true, frames));
  EXPECT_TRUE(measurer.has_news());
  EXPECT_EQ(measurer.recent()->unit, "cm");
  EXPECT_FALSE(measurer.has_news());
}

TEST_P(ExecutorTest, TracksBothWaysFromAnyFrame) {
  place(1, 20);
  apply(Follow{0, 35});
  EXPECT_EQ(rows(1).begin()->first, 20);
  apply(Follow{last_frame, 0, 1});
  expect_on_square(1, 1, 0, 35);
}

TEST_P(ExecutorTest, ACorrectionReachesOnlyToTheNeighbouringKeyframes) {
  for (const int frame : {0, 10, 30}) place(0, frame);
  place(1, 0);
  apply(Follow{0, 38});
  const Rows early = rows(0, 0, 19), late = rows(0, 30), other = rows(1);
  correct(0, 20, SquareSource::box(1, 20));
  expect_on_square(0, 1, 20, 29);
  EXPECT_EQ(rows(0, 0, 19), early);
  EXPECT_THAT(warnings, testing::HasSubstr("stays as it was up to frame 19"));
  EXPECT_EQ(rows(0, 30), late);
  EXPECT_EQ(rows(1), other);
}

TEST_P(ExecutorTest, ACorrectionThatLeadsBackReplacesSureRows) {
  place(1, 0);
  apply(Follow{0, 30});
  const Rows good = rows(1);
  // The track has gone over to the other square from frame 1, and then from frame 10.
  for (const int astray : {1, 10}) {
    Project project = executor->project();
    Target& target = project.document.targets.at(1);
    target.keyframes.erase(20);
    for (const auto& [frame, row] : good) {
      target.rows.set(frame,
                      frame < astray
                          ? row
                          : Observation{.id = row.id, .geometry = SquareSource::box(0, frame), .time_s = row.time_s});
    }
    open(project);
    correct(1, 20, SquareSource::box(1, 20));
    expect_on_square(1, 1, 0, 30);
  }
  EXPECT_EQ(warnings, "");
}

TEST_P(ExecutorTest, AStrayCorrectionReplacesOnlyTheDoubtfulStretchBesideIt) {
  place(0, 20);
  apply(Follow{20, 45});
  const Rows sure = rows(0, 0, 39);
  correct(0, 45, SquareSource::box(1, 45));
  expect_on_square(0, 1, 40, 45);
  EXPECT_EQ(rows(0, 0, 39), sure);
}

TEST_P(ExecutorTest, RemovingAKeyframeTracksItsWholeSpanAgainEvenAfterReopening) {
  place(0, 20);
  apply(Follow{20, 60});
  correct(0, 45, SquareSource::box(1, 45));
  open(parse(to_text(executor->project())));
  edit_keyframe(0, 45, RemoveKeyframe{0, 45});
  EXPECT_EQ(rows(0).at(42).state, TrackState::lost);
  expect_on_square(0, 0, 20, 39);
  expect_on_square(0, 0, 58, 60);

  apply(Follow{20, 5, 0});
  correct(0, 10, SquareSource::box(1, 10));
  edit_keyframe(0, 10, RemoveKeyframe{0, 10});
  expect_on_square(0, 0, 5, 39);
  EXPECT_EQ(rows_of(test::replayed(executor->project(), frames, GetParam(), 1), 0), rows(0));
}

TEST_P(ExecutorTest, ACorrectionKeepsTheEarlierRowsThatItAgreesWithAndGoesNoFurtherThanBefore) {
  place(1, 0);
  apply(Follow{0, 30});
  const Rows early = rows(1, 0, 18);
  correct(1, 20, SquareSource::box(1, 20));
  EXPECT_EQ(rows(1, 0, 18), early);
  EXPECT_EQ(rows(1).size(), 31);
}

TEST_P(ExecutorTest, CorrectingOneTargetCostsAnotherNothingThatItHasLearned) {
  place(0, 0);
  place(1, 0);
  const Project start = executor->project();
  apply(Follow{0, 35});
  const Rows undisturbed = rows(1);
  open(start);
  apply(Follow{0, 20});
  correct(0, 10, SquareSource::box(0, 10));
  apply(Follow{20, 35});
  EXPECT_EQ(rows(1), undisturbed);
}

TEST_P(ExecutorTest, ALostTargetIsFoundAgainAfterReopening) {
  place(0, 30);
  apply(Follow{30, 47});
  ASSERT_EQ(rows(0).at(47).state, TrackState::lost);
  EXPECT_EQ(executor->document().next_doubt(0, 1), std::pair(40, 0));
  open(parse(to_text(executor->project())));
  apply(Follow{47, 65});
  expect_on_square(0, 0, 58, 65);
}

TEST_P(ExecutorTest, AnAbsentOrEndedTargetHasNoRows) {
  place(1, 0);
  apply(MarkAbsent{1, 5});
  place(1, 10);
  apply(End{1, 12});
  apply(Follow{0, 20});
  std::vector<int> tracked;
  for (const auto& [frame, row] : rows(1)) tracked.push_back(frame);
  EXPECT_THAT(tracked, testing::ElementsAre(0, 1, 2, 3, 4, 10, 11, 12));
}

TEST_P(ExecutorTest, TrackingBackwardsShortensAnAbsenceAsFarAsTheTargetIsSeen) {
  for (const TargetId id : {0, 1}) {
    place(id, 30);
    apply(MarkAbsent{id, 35});
    place(id, 60);
    apply(Follow{last_frame, 31, id});
  }
  apply(Follow{30, 62});
  EXPECT_THAT(warnings, testing::HasSubstr("not surely seen on frame 49"));
  open(parse(to_text(executor->project())));
  expect_on_square(0, 0, 50, 62);
  EXPECT_TRUE(rows(0, 35, 49).empty());
  EXPECT_TRUE(executor->document().targets.at(0).absent_at(49));
  EXPECT_FALSE(executor->document().targets.at(0).absent_at(50));
  expect_on_square(1, 1, 36, 62);
  EXPECT_FALSE(executor->document().row(1, 35)) << "the marked frame itself";
}

TEST_P(ExecutorTest, UndoAndRedoCoverEveryEdit) {
  place(0, 0);
  place(0, 8);
  apply(Follow{0, 12});
  const auto results = [&] { return to_text({{}, {}, {}, executor->document()}); };
  for (const Command& edit :
       std::vector<Command>{Place{1, 3, Box{5, 5, 20, 20}}, Place{0, 3, Box{5, 5, 20, 20}}, MarkAbsent{0, 4}, End{0, 4},
                            RemoveKeyframe{0, 8}, Rename{0, "ball"}, Delete{0}}) {
    const std::string before = results();
    apply(edit);
    const std::string after = results();
    EXPECT_NE(after, before);
    apply(Undo{});
    EXPECT_EQ(results(), before);
    apply(Redo{});
    EXPECT_EQ(results(), after);
    apply(Undo{});
  }
}

TEST_P(ExecutorTest, UndoKeepsWhatItDidNotTouch) {
  place(0, 0);
  place(1, 0);
  apply(Rename{0, "ball"});
  apply(Follow{0, 5});
  apply(Undo{});
  apply(Undo{});
  EXPECT_EQ(executor->document().targets.size(), 1);
  EXPECT_EQ(rows(0).size(), 6);
}

TEST_P(ExecutorTest, ARefusedEditChangesNothing) {
  place(0, 5);
  const std::string before = to_text(executor->project());
  for (const Command& edit :
       std::vector<Command>{Place{0, 500, Box{5, 5, 9, 9}}, Place{0, 1, Box{500, 5, 9, 9}}, MarkAbsent{0, 5}, End{0, 2},
                            RemoveKeyframe{0, 5}, RemoveKeyframe{0, 6}, Rename{3, "x"},
                            Rename{0, std::string(300, 'x')}, Tune{{.particles = 1}}, SetRange{{5, 4}}}) {
    EXPECT_THROW(apply(edit), InputError);
    EXPECT_EQ(to_text(executor->project()), before);
  }
}

TEST_P(ExecutorTest, AnyHistoryReplaysToTheSameRows) {
  std::mt19937 random(3);
  for (int round = 0; round < 90; ++round) {
    const auto id = static_cast<TargetId>(random() % 2);
    const int frame = 25 + static_cast<int>(random() % 35);
    const std::vector<Command> choices{Follow{20, frame},
                                       Follow{20, frame},
                                       Follow{frame, frame - 8, id},
                                       MarkAbsent{id, frame},
                                       End{id, frame},
                                       Undo{},
                                       Redo{},
                                       Tune{{.particles = 256 + frame}}};
    const std::size_t choice = random() % (choices.size() + 3);
    try {
      if (!executor->document().find(id)) {
        place(id, frame - 20);
      } else if (choice < choices.size()) {
        apply(choices[choice]);
      } else {
        correct(id, frame, SquareSource::box(id, frame));
      }
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("no box"));
    }
    if (round % 40 == 39) open(parse(to_text(executor->project())));
  }
  const Project saved = parse(to_text(executor->project()));
  const Document again = test::replayed(saved, frames, GetParam(), 2);
  EXPECT_GT(rows(0).size() + rows(1).size(), 20);
  EXPECT_EQ(to_text({{}, {}, {}, again}), to_text({{}, {}, {}, saved.document}));
}

TEST_P(ExecutorTest, TheScaleOfAnOldProjectOutlastsUndoAndReplay) {
  place(0, 0);
  place(1, 0);
  apply(Undo{});
  std::string text = to_text(executor->project());
  text.insert(text.find(R"({"do": "undo")"), R"({"do": "calibrate", "unit": "cm", "units_per_pixel": 0.25},)");
  const Project converted = parse(text);
  for (const Document& document : {converted.document, test::replayed(converted, frames, GetParam(), 1)}) {
    EXPECT_EQ(document.measuring.scale, (Calibration{0.25, "cm"}));
    EXPECT_EQ(document.targets.size(), 1);
  }
}

SACCADE_TEST_ON_BOTH_BACKENDS(ExecutorTest);

TEST(FrameStore, GoesBackwardsWithFewSeeksAndKeepsFewFrames) {
  const auto controls = std::make_shared<SquareSource::Controls>();
  project::FrameStore frames(std::make_unique<SquareSource>(controls));
  const std::weak_ptr<const void> last = frames.at(SquareSource::frames - 1)->pixels;
  for (int index = SquareSource::frames - 1; index >= 0; --index) EXPECT_EQ(frames.at(index)->index, index);
  EXPECT_LE(controls->seeks, 2);
  EXPECT_LE(controls->reads, 2 * SquareSource::frames);
  EXPECT_TRUE(last.expired());
  EXPECT_FALSE(frames.at(SquareSource::frames));
  EXPECT_FALSE(frames.at(-1));
}

}  // namespace
}  // namespace saccade::workbench
