#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>

#include "run/run.hpp"
#include "square_source.hpp"
#include "support/backends.hpp"
#include "support/clips.hpp"
#include "support/workbench_driver.hpp"

namespace saccade::workbench {
namespace {

using test::SlidingClip;
using testing::HasSubstr;

struct SliderDetector final : detection::Detector {
  std::vector<Detection> detect(const Frame& frame) override {
    const bool is_sliding_clip = frame.image.width == SlidingClip::width;
    return {
        {is_sliding_clip ? SlidingClip::box(frame.index) : test::SquareSource::box(1, static_cast<int>(frame.index)),
         0.9F, "face"}};
  }
};

/// Frames 0 to 20 of the sliding clip have been searched for a white cover.
class Searching : public test::BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    std::filesystem::create_directories(models.folder(faces_model));
    std::ofstream(models.file(faces_model)) << "only its presence counts";
    bench.emplace(opening(test::write_sliding_clip(folder, "clip.mp4", "-frames:v 40")));
    white.effect.colour = {255, 255, 255};
    bench->ask(project::SetStyling{white});
    bench->ask(project::SetRange{{0, 20}});
    complete(FindTargets{{"face"}});
  }

  [[nodiscard]] Open opening(const std::string& source) const {
    Open request;
    request.spec.source = source;
    request.spec.settings.backend = GetParam();
    request.spec.settings.threads = 1;
    request.spec.fovea.model = models;
    request.spec.detector = [] { return std::make_unique<SliderDetector>(); };
    return request;
  }

  void complete(Request request) {
    bench->ask(std::move(request));
    bench->wait_until([](const Snapshot& now) { return !now.job; });
  }

  [[nodiscard]] bool is_corner_covered(int frame) {
    bench->ask(Seek{frame});
    return *writable(bench->state()->composed->picture->frame.image, 0, 2) > 230;
  }

  /// How many pixels wide the thumbnail of target 0 is.
  [[nodiscard]] int thumbnail_side(bool lifts_covers = false) {
    bench->ask(Inspect{.target = {}, .lifts_covers = lifts_covers, .thumbnails = {0}});
    bench->wait_until([](const Snapshot& now) { return now.thumbnails.contains(0); });
    return bench->state()->thumbnails.at(0)->side;
  }

  test::ScratchFolder folder;
  ModelLocation models{folder / "models"};
  Styling white = usual_styling(RecordStyle::fill);
  std::optional<test::WorkbenchDriver> bench;
};

TEST_P(Searching, CoversAllWhereItHasNotLookedAndAnExportGoesOn) {
  EXPECT_THAT(bench->notices(Notice::Kind::done), HasSubstr("Found and covered 1 target"));
  EXPECT_FALSE(is_corner_covered(10));
  bench->ask(project::SetRange{});
  bench->ask(Save{folder / "half.saccade"});
  bench.emplace(opening(folder / "half.saccade"));
  EXPECT_TRUE(bench->state()->search.is_unfinished);
  EXPECT_TRUE(is_corner_covered(35));

  RunSpec replay = opening(folder / "half.saccade").spec;
  replay.record.path = folder / "leaky.mp4";
  EXPECT_THAT([&] { saccade::Run run(replay); },
              testing::ThrowsMessage<InputError>(HasSubstr("not been searched on frames 21-39")));

  complete(Record{{.path = folder / "safe.mp4", .styling = white}, true});
  EXPECT_EQ(bench->errors(), "");
  EXPECT_FALSE(bench->state()->search.is_unfinished);
  EXPECT_FALSE(is_corner_covered(35));
  const std::string greys = test::ffmpeg(
      folder, fmt::format("-i safe.mp4 -vf select=eq(n\\,35),crop=40:40:{}:100 -f rawvideo -pix_fmt gray -",
                          SlidingClip::box(35).x + 4));
  EXPECT_THAT(std::vector<std::uint8_t>(greys.begin(), greys.end()),
              testing::AllOf(testing::Not(testing::IsEmpty()), testing::Each(testing::Gt(240))));
}

TEST_P(Searching, GoesOnWithItsTargetsAndReplacesThemWhenAskedAgain) {
  bench->ask(project::SetRange{});
  complete(TrackClip{});
  EXPECT_TRUE(bench->state()->document.observations_at(39).at(0).is_found);
  complete(FindTargets{{"face"}});
  ASSERT_EQ(bench->state()->document.targets.size(), 1);
  EXPECT_GT(bench->state()->document.ids().front(), 0);
}

TEST_P(Searching, AReopenedSearchLooksOnlyAtTheFramesThatAreLeft) {
  bench->ask(project::SetRange{});
  bench->ask(Save{folder / "half.saccade"});
  bench.emplace(opening(folder / "half.saccade"));
  complete(TrackClip{});
  EXPECT_FALSE(bench->state()->search.is_unfinished);
  bench->ask(Save{folder / "whole.saccade"});
  bench.emplace(opening(folder / "whole.saccade"));
  EXPECT_FALSE(bench->state()->search.is_unfinished);
  EXPECT_EQ(bench->state()->document.observations_at(5).size(), 1);
}

TEST_P(Searching, AnotherClassCannotMakeAnUnfinishedCoverPassForWhole) {
  bench->ask(project::SetRange{});
  std::filesystem::create_directories(models.folder(objects_model));
  std::ofstream(models.file(objects_model)) << "only its presence counts";
  complete(FindTargets{{"car"}});
  EXPECT_THAT(bench->errors(), HasSubstr("finding 'face' is not finished"));
  EXPECT_TRUE(is_corner_covered(35));
}

TEST_P(Searching, TheReviewListsWhatADeletionUncovers) {
  bench->ask(Inspect{.target = {}, .review = true});
  EXPECT_THAT(*bench->state()->review, testing::IsEmpty());
  bench->ask(project::Delete{0});
  EXPECT_THAT(*bench->state()->review,
              testing::ElementsAre(testing::FieldsAre(project::no_target, 0, 20, Doubt::uncovered, testing::_)));
}

TEST_P(Searching, AThumbnailShowsNothingThatACoverLiesOn) {
  EXPECT_EQ(thumbnail_side(), 0);
  EXPECT_EQ(thumbnail_side(true), 96);
  Styling styling = usual_styling(RecordStyle::blur);
  bench->ask(project::SetStyling{styling});
  EXPECT_EQ(thumbnail_side(), 3);
  styling.own[0] = usual_effect(RecordStyle::clean);
  bench->ask(project::SetStyling{styling});
  EXPECT_EQ(thumbnail_side(), 96);

  const Thumbnail shown = *bench->state()->thumbnails.at(0);
  const Box square = SlidingClip::box(shown.frame);
  EXPECT_NEAR(shown.crop.x + shown.crop.width / 2, square.x + square.width / 2, 4);
  bench->ask(project::Place{9, shown.frame, Box{square.x + 50, square.y, 30, 30}});
  EXPECT_EQ(thumbnail_side(), 3) << "a hidden neighbour reaches into it";
}

TEST_P(Searching, ALiveSourceIsCoveredUntilItFindsAndGoesOnUntilItIsStopped) {
  const auto controls = std::make_shared<test::SquareSource::Controls>();
  controls->live = true;
  controls->available = 1;
  Workbench live(opening("squares"), [&](const RunSpec& spec) {
    return project::new_project(std::make_unique<test::SquareSource>(controls), spec);
  });
  const auto ask = [&](Request request) {
    const std::uint64_t number = live.send(std::move(request));
    ASSERT_TRUE(test::eventually([&] { return live.snapshot()->requests_handled >= number; }));
  };
  const auto advance = [&] {
    const int frame = controls->available++;
    return test::eventually([&] { return live.snapshot()->frame() == frame; });
  };
  ask(project::SetStyling{white});
  ask(FindTargets{{"face"}});
  EXPECT_GT(*writable(live.snapshot()->composed->picture->frame.image, 0, 2), 230);
  ask(Inspect{.target = {}, .lifts_covers = true, .thumbnails = {0}});
  while (live.snapshot()->thumbnails.empty()) {
    // The detector runs beside the frames, and on a slow machine would not catch up with them before they run out.
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    ASSERT_TRUE(advance());
  }
  EXPECT_EQ(live.snapshot()->thumbnails.at(0)->side, 96);

  ask(project::Find{});
  ASSERT_TRUE(advance());
  EXPECT_THAT(live.snapshot()->document.observations_at(live.snapshot()->frame()), testing::SizeIs(1));

  ask(project::SetStyling{});
  ask(project::Find{});
  ASSERT_TRUE(advance());
  EXPECT_THAT(live.snapshot()->document.observations_at(live.snapshot()->frame()), testing::IsEmpty());
}

SACCADE_TEST_ON_BOTH_BACKENDS(Searching);

}  // namespace
}  // namespace saccade::workbench
