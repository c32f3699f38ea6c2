#include "workbench/workbench.hpp"

#include <gmock/gmock.h>

#include "document/gaps.hpp"
#include "square_source.hpp"
#include "support/backends.hpp"
#include "support/clips.hpp"
#include "workbench/playback_clock.hpp"
#include "workbench/user_state.hpp"

namespace saccade::workbench {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using test::SlidingClip;
using test::SquareSource;
using testing::HasSubstr;

constexpr Settings quick{Backend::cpu, 1, 0, {.particles = 256}};

/// A function, since GCC 12 takes a braced temporary of this type for uninitialised.
Open opening(std::string name, const Settings& settings = {}) {
  Open request;
  request.spec.source = std::move(name);
  request.spec.settings = settings;
  return request;
}

class WorkbenchTest : public testing::Test {
 protected:
  WorkbenchTest() { setenv("XDG_STATE_HOME", (folder / "state").c_str(), 1); }

  void open_squares(const Open& request = opening("squares", quick)) {
    bench.emplace(request, [this](const RunSpec& spec) {
      project::LoadedProject opened;
      opened.source = std::make_unique<SquareSource>(controls);
      opened.project.source = {project::SourceKind::live, spec.source, {}, SquareSource::width, SquareSource::height};
      opened.project.document.tuning = spec.settings.tuning;
      opened.backend = spec.settings.backend;
      return opened;
    });
    send(SetPlayback{.speed = 0});
  }

  /// With a target on the first frame.
  Open sliding_clip() {
    return {{.source = test::write_sliding_clip(folder, "clip.mp4"),
             .settings = quick,
             .targets = {{"square", SlidingClip::box(0), false, {}}}}};
  }

  const Snapshot& until(const std::function<bool(const Snapshot&)>& condition) {
    EXPECT_TRUE(test::eventually([&] { return condition(*(now = bench->snapshot())); }));
    return *now;
  }

  const Snapshot& send(Request request) {
    const std::uint64_t number = bench->send(std::move(request));
    return until([&](const Snapshot& snapshot) { return snapshot.requests_handled >= number; });
  }

  /// Waits for the playing or the job that the request starts.
  const Snapshot& complete(Request request) {
    send(std::move(request));
    return until([](const Snapshot& snapshot) { return !snapshot.job && !snapshot.playing; });
  }

  std::string notices() {
    std::string all;
    while (const std::optional<Notice> notice = bench->next_notice()) all += notice->text + "\n";
    return all;
  }

  int frames_in(const std::string& video) {
    return std::stoi(test::ffprobe(
        folder, "-count_frames -select_streams v -show_entries stream=nb_read_frames -of csv=p=0 " + video));
  }

  test::ScratchFolder folder;
  std::shared_ptr<SquareSource::Controls> controls = std::make_shared<SquareSource::Controls>();
  std::optional<Workbench> bench;
  std::shared_ptr<const Snapshot> now;
};

TEST(PlaybackClock, KeepsTrueTimesAtAnySpeedAndGivesWayWhenBehind) {
  PlaybackClock clock;
  const Clock::time_point start;
  clock.start(10, 0.5, start);
  EXPECT_EQ(clock.wait_for(10.25, start + 100ms), 400ms);
  EXPECT_EQ(clock.wait_for(10.25, start + 5s), 0s);
  EXPECT_EQ(clock.wait_for(10.5, start + 5s), 500ms);
}

TEST_F(WorkbenchTest, OpensPausedAndStepsAndSeeksExactly) {
  bench.emplace(sliding_clip());
  EXPECT_FALSE(bench->snapshot()->playing);
  EXPECT_TRUE(send(Step{1}).document.row(0, 1));
  EXPECT_EQ(send(Seek{77}).frame(), 77);
  EXPECT_EQ(send(Step{-1}).frame(), 76);
  EXPECT_EQ(send(Seek{5000}).frame(), SlidingClip::frames - 1);
  EXPECT_EQ(send(Step{-5000}).frame(), 0);
}

TEST_F(WorkbenchTest, PlayingCatchesUpWithThePlayheadAndStopsAtTheOutPoint) {
  bench.emplace(sliding_clip());
  send(SetPlayback{.speed = 0});
  send(project::SetRange{{0, 50}});
  send(Seek{30});
  EXPECT_EQ(complete(Play{}).frame(), 50);
  for (int frame = 0; frame <= 50; ++frame)
    EXPECT_NEAR(now->document.row(0, frame)->box().x, SlidingClip::box(frame).x, 2);
  EXPECT_FALSE(now->document.row(0, 51));
}

TEST_F(WorkbenchTest, TracksInTheBackgroundUntilCancelled) {
  bench.emplace(opening("demo", quick));
  send(project::Place{0, 0, Box{500, 300, 80, 80}});
  send(TrackClip{});
  until([](const Snapshot& snapshot) { return snapshot.job && snapshot.job->done > 0; });
  EXPECT_EQ(send(Seek{800}).frame(), 800);
  EXPECT_FALSE(send(Cancel{}).job);
  EXPECT_TRUE(now->document.row(0, 1));
  EXPECT_FALSE(now->document.row(0, 899));
}

TEST_F(WorkbenchTest, MattesAreRefusedOnOpeningASourceThatCannotBeReadAgain) {
  Open request = opening(folder / "squares.saccade", quick);  // A project decides on the fovea, so it needs no model.
  request.spec.masks = folder / "masks";
  request.spec.mattes = true;
  request.spec.fovea.mode = FoveaMode::automatic;
  EXPECT_THAT([&] { open_squares(request); },
              testing::ThrowsMessage<InputError>(HasSubstr("mattes need the pictures again")));
}

TEST_F(WorkbenchTest, ALiveSelectionAppliesToTheFrameThatWasSeen) {
  controls->live = true;
  controls->available = 3;
  open_squares();
  const Frame seen = until([](const Snapshot& snapshot) { return snapshot.live.stalled; }).picture->frame;
  ASSERT_EQ(seen.index, 2);
  controls->available = 35;
  until([](const Snapshot& snapshot) { return snapshot.frame() == 34; });
  send(Draw{0, seen, SquareSource::box(0, 2)});
  for (int frame = 2; frame <= 34; ++frame)
    EXPECT_NEAR(now->document.row(0, frame)->box().x, SquareSource::box(0, frame).x, 3);
}

TEST_F(WorkbenchTest, UndoDuringACorrectionBringsBackEveryRow) {
  open_squares();
  send(project::Place{0, 0, SquareSource::box(0, 0)});
  const std::string before = project::to_text({{}, {}, {}, complete(TrackClip{}).document});
  bench->send(project::Place{0, 49, SquareSource::box(1, 49)});
  EXPECT_EQ(project::to_text({{}, {}, {}, complete(project::Undo{}).document}), before);
}

TEST_F(WorkbenchTest, SaysHowManyRowsAnEditErases) {
  open_squares();
  send(project::Place{0, 0, SquareSource::box(1, 0), "box"});
  send(project::SetRange{{0, 19}});
  complete(TrackClip{});
  send(project::MarkAbsent{0, 12});
  EXPECT_EQ(notices(), "Erased 8 rows of box, on frames 12-19. Ctrl+Z brings them back\n");
  send(project::End{0, 10});
  EXPECT_EQ(notices(), "Erased 1 row of box, on frame 11. Ctrl+Z brings it back\n");
  send(project::Delete{0});
  EXPECT_THAT(notices(), HasSubstr("Erased 11 rows"));
}

TEST_F(WorkbenchTest, SaysWhatACorrectionHasChangedAndWhetherForTheWorse) {
  open_squares();
  send(project::Place{0, 30, SquareSource::box(1, 30), "box"});
  send(project::SetRange{{30, 47}});
  complete(TrackClip{});
  const auto correct = [&](const Box& box) {
    send(project::Place{0, 35, box});
    return *until([](const Snapshot& snapshot) { return snapshot.correction.has_value(); }).correction;
  };
  const Correction astray = correct(SquareSource::box(0, 35));  // That square is about to be hidden.
  EXPECT_EQ(astray.frames, (project::Range{35, 47}));
  EXPECT_TRUE(astray.is_worse());
  EXPECT_THAT(notices(), HasSubstr("frames 35-47 of box. Doubtful rows there went from 0 to 8. Ctrl+Z"));
  EXPECT_FALSE(correct(SquareSource::box(1, 35)).is_worse());
  EXPECT_FALSE(send(project::Undo{}).correction);
}

TEST_F(WorkbenchTest, ACvatExportStatesThePicturesSize) {
  bench.emplace(sliding_clip());
  send(ExportTracks{folder / "a.xml", TrackFormat::cvat});
  EXPECT_THAT(test::read_bytes(folder / "a.xml"), HasSubstr("<width>320</width><height>240</height>"));
}

TEST_F(WorkbenchTest, AFailureOfCudaKeepsTheTracksTheRecordingAndTheProject) {
  controls->failing = 20;
  Open request = opening("squares", quick);
  request.spec.targets = {{{}, SquareSource::box(1, 0), false, {}}};
  request.spec.out.path = folder / "tracks.csv";
  request.spec.record.path = folder / "video.mp4";
  open_squares(request);
  EXPECT_EQ(complete(Play{}).frame(), 19);
  EXPECT_THAT(notices(), HasSubstr("the GPU fell over. The work so far is kept"));
  EXPECT_THAT(now->backend_detail, HasSubstr("CUDA failed"));
  EXPECT_GE(frames_in("video.mp4"), 19);
  const fs::directory_iterator autosaves(folder / "state/saccade/autosave");
  EXPECT_TRUE(project::load(autosaves->path() / "squares.saccade").document.row(0, 19));
  complete(Play{});
  bench->finish();
  EXPECT_THAT(test::read_bytes(folder / "tracks.csv"), HasSubstr("\n99,"));
}

TEST_F(WorkbenchTest, ErrorsBecomeNotices) {
  const Open request = sliding_clip();
  bench.emplace(request);
  send(Save{request.spec.source});
  send(ExportTracks{folder / "no/such.csv"});
  send(Record{{folder / "video.txt"}});
  EXPECT_THAT(notices(), AllOf(HasSubstr("it is the source"), HasSubstr("does not exist"), HasSubstr("video.txt")));
  EXPECT_EQ(send(Step{1}).frame(), 1);
}

TEST_F(WorkbenchTest, ChangesSourceAndSurvivesOneThatFails) {
  bench.emplace(opening(""));
  bench->send(opening(folder / "missing.mp4"));
  EXPECT_TRUE(test::eventually([&] { return notices().find("missing.mp4") != std::string::npos; }));
  const Open request = sliding_clip();
  bench->send(request);
  EXPECT_EQ(until([](const Snapshot& snapshot) { return snapshot.picture.has_value(); }).source.width,
            SlidingClip::width);
  EXPECT_THAT(recent_files(), testing::ElementsAre(fs::canonical(request.spec.source)));
}

TEST_F(WorkbenchTest, ASourceThatFailsLeavesTheOpenOneAndItsWork) {
  bench.emplace(sliding_clip());
  send(Step{1});
  for (const char* name : {"text.mp4", "text.saccade"}) {
    test::write_bytes(folder / name, "words");
    Open request = opening(folder / name);
    request.discard = true;
    EXPECT_TRUE(send(request).document.row(0, 1));
    EXPECT_EQ(now->opening, "");
    EXPECT_THAT(notices(), HasSubstr(name));
  }
  Open request = opening("demo", quick);
  request.discard = true;
  EXPECT_TRUE(send(request).document.targets.empty());
  until([](const Snapshot& snapshot) { return snapshot.opened == 2; });
  EXPECT_THAT(abandoned_autosaves(), testing::IsEmpty());
}

TEST_F(WorkbenchTest, SaysWhichFramesOfWhichTargetAnExportLacks) {
  bench.emplace(sliding_clip());
  send(project::Place{1, 50, SlidingClip::box(50), "late"});
  send(project::End{1, 59});
  EXPECT_EQ(project::untracked_text(now->document, 119, project::Gaps::before_start), "late on frames 0-49");
  send(ExportTracks{folder / "a.csv"});
  EXPECT_THAT(notices(), HasSubstr("not tracked yet: square on frames 1-119; late on frames 0-49, 51-59."));
  send(project::SetRange{{49, 60}});
  EXPECT_EQ(project::untracked_text(complete(TrackClip{}).document, 119, project::Gaps::all), "late on frame 49");
  complete(TrackClip{-1, 1});
  send(ExportTracks{folder / "a.csv"});
  EXPECT_THAT(notices(), testing::EndsWith("a.csv\n"));
}

TEST_F(WorkbenchTest, ClosingWithNoTargetsReplacesNoFile) {
  Open request = sliding_clip();
  request.spec.out.path = folder / "keep.csv";
  request.spec.save = folder / "keep.saccade";
  bench.emplace(request).finish();
  EXPECT_EQ(notices(), "");
  const std::string tracks = test::read_bytes(request.spec.out.path), saved = test::read_bytes(request.spec.save);
  request.spec.targets.clear();
  bench.emplace(request);
  EXPECT_THAT(notices(), HasSubstr("keep.saccade itself"));
  EXPECT_EQ(bench->snapshot()->project_file, "");
  bench->finish();
  EXPECT_THAT(notices(), AllOf(HasSubstr("keep.csv is left as it was"), HasSubstr("keep.saccade is left as it was")));
  EXPECT_EQ(test::read_bytes(request.spec.out.path), tracks);
  EXPECT_EQ(test::read_bytes(request.spec.save), saved);
}

TEST_F(WorkbenchTest, RestoredWorkKeepsItsProjectUnlessThatIsNewer) {
  const fs::path file = folder / "a.saccade";
  bench.emplace(sliding_clip());
  send(Save{file});
  send(Step{1});
  bench.reset();
  const fs::path kept = abandoned_autosaves().at(0);
  EXPECT_EQ(autosave_subject(kept), "a.saccade");
  EXPECT_EQ(bench.emplace(opening(kept)).snapshot()->project_file, file);
  bench.reset();
  fs::last_write_time(file, fs::last_write_time(kept) + 1s);
  EXPECT_EQ(bench.emplace(opening(kept)).snapshot()->project_file, "");
  send(Close{.discard = true});
  bench.reset();
  EXPECT_TRUE(fs::exists(file));
}

TEST_F(WorkbenchTest, RecordsEachFramePlayedOnceWhereverThePlayheadGoes) {
  bench.emplace(sliding_clip());
  send(Seek{100});
  send(Record{{folder / "video.mp4"}});
  for (const Request& move : std::vector<Request>{Seek{10}, Step{1}, Step{1}, Step{-1}, Step{1}, Seek{20}, Step{1}})
    send(move);
  send(StopRecording{});
  until([](const Snapshot& snapshot) { return snapshot.recording.empty(); });
  EXPECT_EQ(frames_in("video.mp4"), 12);
}

TEST_F(WorkbenchTest, AnExportTracksWhatIsMissing) {
  bench.emplace(sliding_clip());
  send(project::SetRange{{10, 29}});
  complete(Record{{.path = folder / "video.mp4", .styling = usual_styling(RecordStyle::blur)}, true});
  EXPECT_EQ(frames_in("video.mp4"), 20);
  EXPECT_THAT(notices(), testing::Not(HasSubstr("Check the spans")));
}

TEST_F(WorkbenchTest, AnExportListsTheFramesOnWhichAnyTargetHasNoCover) {
  bench.emplace(sliding_clip());
  const Record blurred{{.path = folder / "video.mp4", .styling = usual_styling(RecordStyle::blur)}, true};
  send(project::SetRange{{0, 19}});
  send(project::Place{1, 5, SlidingClip::box(5)});
  complete(TrackClip{});
  send(project::End{1, 6});
  complete(blurred);
  EXPECT_THAT(notices(), HasSubstr("Check the spans"));
  send(Inspect{.target = {}, .review = true});
  EXPECT_THAT(*bench->snapshot()->review,
              testing::ElementsAre(ReviewSpan{1, 7, 19, Doubt::missing}, ReviewSpan{1, 0, 4, Doubt::missing}));
  send(project::SetRange{{0, 3}});
  complete(Record{blurred.options, true, true});
  EXPECT_THAT(notices(), testing::Not(HasSubstr("Check the spans"))) << "both ways";
  EXPECT_THAT(*bench->snapshot()->review, testing::IsEmpty());
}

TEST_F(WorkbenchTest, ASuddenStopRecordsTheLastFrameToo) {
  bench.emplace(sliding_clip());
  send(Record{{folder / "video.mp4"}});
  for (int i = 0; i < 3; ++i) send(Step{1});
  bench->finish();
  EXPECT_EQ(frames_in("video.mp4"), 4);
}

TEST_F(WorkbenchTest, OffersUnsavedWorkBackOnlyOnceItIsAbandoned) {
  bench.emplace(sliding_clip());
  EXPECT_TRUE(send(Step{1}).unsaved);
  EXPECT_TRUE(test::eventually([&] { return fs::exists(folder / "state/saccade/autosave"); }));
  EXPECT_THAT(abandoned_autosaves(), testing::IsEmpty());
  bench.reset();
  const std::vector<fs::path> kept = abandoned_autosaves();
  ASSERT_EQ(kept.size(), 1);
  EXPECT_EQ(autosave_subject(kept[0]), "clip.mp4");

  bench.emplace(opening(kept[0]));
  EXPECT_TRUE(bench->snapshot()->document.row(0, 1));
  EXPECT_TRUE(bench->snapshot()->unsaved);
  EXPECT_FALSE(send(Save{folder / "a.saccade"}).unsaved);
  bench.reset();
  EXPECT_THAT(abandoned_autosaves(), testing::IsEmpty());
}

TEST_F(WorkbenchTest, AnOutputThatFailsOnClosingIsReportedAndTheWorkIsKept) {
  Open request = sliding_clip();
  request.spec.out.path = "/dev/full";
  bench.emplace(request);
  send(Step{1});
  bench->finish();
  EXPECT_TRUE(bench->lost_output());
  EXPECT_EQ(abandoned_autosaves().size(), 1);
}

TEST_F(WorkbenchTest, ShowsTheResultsOfAMovedVideoAndRelinksIt) {
  bench.emplace(sliding_clip());
  send(Step{1});
  send(Save{folder / "a.saccade"});
  fs::rename(folder / "clip.mp4", folder / "moved.mp4");
  bench.emplace(opening(folder / "a.saccade"));
  EXPECT_THAT(send(Step{1}).offline, HasSubstr("clip.mp4 is missing"));
  EXPECT_FALSE(send(Step{1}).document.row(0, 2));
  EXPECT_TRUE(now->document.row(0, 1));

  EXPECT_TRUE(send(Relink{test::write_sliding_clip(folder, "small.mp4", "-vf scale=160:120")}).can_relink);
  EXPECT_THAT(notices(), HasSubstr("is not the project's video"));
  EXPECT_EQ(send(Relink{folder / "moved.mp4"}).offline, "");
  send(Save{folder / "a.saccade"});
  EXPECT_EQ(fs::path(project::load(folder / "a.saccade").source.name).filename(), "moved.mp4");
}

class InspectionTest : public WorkbenchTest, public testing::WithParamInterface<Backend> {
 protected:
  void SetUp() override {
    if (GetParam() == Backend::cuda) test::require_gpu();
  }

  /// Steps to a frame on which the target is lost.
  std::string tracked_with(const Inspect& views) {
    open_squares(opening("squares", {GetParam(), 1, 0, {.particles = 300}}));
    send(views);
    send(project::Place{0, 0, SquareSource::box(0, 0)});
    send(project::SetRange{{0, 46}});
    return project::to_text({{}, {}, {}, complete(Play{}).document});
  }
};

TEST_P(InspectionTest, PublishesEveryViewWhereTheBackendWorksAndChangesNoRow) {
  const std::string plain = tracked_with({});
  EXPECT_TRUE(now->insight->storage.empty());
  EXPECT_EQ(tracked_with({0, true, true, true, true, true, true, true, true}), plain);
  EXPECT_FALSE(now->insight->retracked);
  EXPECT_GT(now->insight->inspection.prefilter.width, 0);

  EXPECT_GT(send(Seek{44}).insight->inspection.prefilter.width, 0);

  const Insight& insight = *send(Seek{10}).insight;
  EXPECT_TRUE(insight.retracked);
  EXPECT_EQ(insight.inspection.memory, GetParam() == Backend::cuda ? Memory::device : Memory::host);
  EXPECT_EQ(insight.clouds.at(0).count, 300);
  EXPECT_GT(insight.inspection.likelihood.width, 0);
  EXPECT_GT(insight.inspection.ssd.width, 0);
  EXPECT_GT(insight.inspection.templates.width, 0);
  EXPECT_FALSE(insight.stages.empty());
  ASSERT_EQ(insight.motion.width, SquareSource::width);
  if (GetParam() == Backend::cpu) {
    EXPECT_EQ(insight.motion.data[28 * SquareSource::width + 32], (Motion{-1, 0, 0}));
  }
}

SACCADE_TEST_ON_BOTH_BACKENDS(InspectionTest);

}  // namespace
}  // namespace saccade::workbench
