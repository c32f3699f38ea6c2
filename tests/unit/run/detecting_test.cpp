#include <gmock/gmock.h>

#include <latch>
#include <thread>

#include "core/regions.hpp"
#include "run/run.hpp"
#include "support/backends.hpp"
#include "support/clips.hpp"

namespace saccade::test {
namespace {

using Look = std::function<std::vector<Detection>(int frame)>;

struct ScriptedDetector final : detection::Detector {
  Look look;

  explicit ScriptedDetector(Look script) : look(std::move(script)) {}
  std::vector<Detection> detect(const Frame& frame) override { return look(project::number_of(frame)); }
};

/// Plays a file as a pipe, or as a camera whose picture stands still from frame `still_from` on.
class UnseekableClip final : public Source {
 public:
  UnseekableClip(const std::string& path, std::optional<int> still_from)
      : file_(open_source(path)), still_from_(still_from) {}

  [[nodiscard]] SourceInfo info() const override {
    SourceInfo info = file_->info();
    info.seekable = false;
    info.live = still_from_.has_value();
    return info;
  }
  std::optional<Frame> read() override {
    if (!still_from_ || !last_ || last_->index < *still_from_) return last_ = file_->read();
    last_->time_s = static_cast<double>(++last_->index) / 30;
    return last_;
  }
  void seek(std::int64_t /*index*/) override { throw InputError("it cannot seek"); }

 private:
  std::unique_ptr<Source> file_;
  std::optional<int> still_from_;
  std::optional<Frame> last_;
};

struct RowsByFrame final : Sink {
  std::map<int, std::vector<Observation>> rows;
  int last = -1;

  void add(const Frame& frame, std::span<const Observation> given) override {
    last = project::number_of(frame);
    if (!given.empty()) rows[last].assign(given.begin(), given.end());
  }
};

class Detecting : public BackendTest {
 protected:
  /// The square shows from frame 22 on.
  [[nodiscard]] std::string late_clip() const {
    return write_sliding_clip(folder, "clip.mp4", "-vf drawbox=0:90:320:60:gray:fill:enable='lt(n,22)'");
  }

  [[nodiscard]] static RunSpec spec_for(const std::string& source, const Look& look) {
    return {.source = source,
            .settings = {.backend = GetParam(), .tuning = {.particles = 256}},
            .detect = {"face"},
            .detect_every = 10,
            .detector = [look] { return std::make_unique<ScriptedDetector>(look); }};
  }

  static std::vector<Detection> from_frame_40(int frame) {
    return frame < 40 ? std::vector<Detection>() : std::vector<Detection>{{SlidingClip::box(frame), 0.9F, "face"}};
  }

  static RowsByFrame rows_from(saccade::Run run) {
    RowsByFrame sink;
    run.add_sink(sink);
    run.execute();
    return sink;
  }

  static void expect_square_from_22(const RowsByFrame& sink, TargetId id) {
    for (int frame = 0; frame < SlidingClip::frames; ++frame) {
      const auto rows = sink.rows.find(frame);
      ASSERT_EQ(rows != sink.rows.end(), frame >= 22) << frame;
      if (frame < 22) continue;
      EXPECT_EQ(rows->second.back().id, id) << frame;
      EXPECT_EQ(rows->second.back().name, "face") << frame;
      EXPECT_GT(overlap_of(rows->second.back().box(), SlidingClip::box(frame)), 0.8) << frame;
    }
  }

  ScratchFolder folder;
};
SACCADE_TEST_ON_BOTH_BACKENDS(Detecting);

TEST_P(Detecting, LooksAtSomeFramesTracksBackToFirstSightAndReplaysWithoutTheModel) {
  std::vector<int> looks;
  RunSpec spec = spec_for(late_clip(), [&](int frame) {
    looks.push_back(frame);
    return from_frame_40(frame);
  });
  spec.save = folder.path() / "found.saccade";
  const RowsByFrame found = rows_from(saccade::Run(spec));
  expect_square_from_22(found, 0);
  EXPECT_THAT(looks, testing::ElementsAre(0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 119));
  const project::Project saved = project::load(spec.save);
  EXPECT_THAT(std::get<project::Find>(saved.commands.front()).classes, testing::ElementsAre("face"));
  EXPECT_THAT(saved.document.targets.at(0).keyframes, testing::ElementsAre(std::pair(22, project::Keyframe::box)));

  const RunSpec replay{.source = spec.save,
                       .settings = {.backend = GetParam(), .tuning = {}},
                       .detector = []() -> std::unique_ptr<detection::Detector> { throw Error("there is no model"); }};
  EXPECT_EQ(rows_from(saccade::Run(replay)).rows, found.rows);
}

TEST_P(Detecting, TracksBackInAPipeTooAndLeavesLaterDrawnTargetsTheirIds) {
  RunSpec spec = spec_for(late_clip(), from_frame_40);
  spec.end = Position{.frame = SlidingClip::frames - 1};
  spec.targets = {{"spot", Box{200, 170, 40, 40}, true, *spec.end}};
  expect_square_from_22(
      rows_from(
          saccade::Run(spec, project::new_project(std::make_unique<UnseekableClip>(spec.source, std::nullopt), spec))),
      1);
}

TEST_P(Detecting, KeepsOneCoverOnWhatOutrunsItsTracker) {
  // Nothing in the picture moves with these detections, so only they can carry the target.
  const auto place = [](int frame) { return Box{static_cast<float>(10 + 3 * frame), 180, 24, 24}; };
  RunSpec spec = spec_for(write_sliding_clip(folder, "clip.mp4", "-vf drawbox=0:150:320:90:gray:fill"),
                          [&](int frame) { return std::vector<Detection>{{place(frame), 0.9F, "plate"}}; });
  spec.end = Position{.frame = 40};
  spec.styling = [](const Styling&, const TargetNames&) { return usual_styling(RecordStyle::fill); };
  const RowsByFrame found = rows_from(saccade::Run(spec));
  ASSERT_EQ(found.rows.size(), 41U);
  for (const auto& [frame, rows] : found.rows) {
    ASSERT_EQ(rows.size(), 1U) << frame;
    EXPECT_GT(overlap_of(rows[0].box(), place(frame)), 0.7) << frame;
  }
}

TEST_P(Detecting, OnACameraHoldsUpNoFrameCarriesALateDetectionForwardAndRecordsNothingBeforeIt) {
  constexpr int still_from = 40;
  std::latch may_answer(1);
  RunSpec spec = spec_for(write_sliding_clip(folder, "clip.mp4"), [&](int frame) {
    may_answer.wait();
    return std::vector<Detection>{{SlidingClip::box(std::min(frame, still_from)), 0.55F, "face"}};
  });
  spec.styling = [](const Styling&, const TargetNames&) { return usual_styling(RecordStyle::fill); };
  spec.record.path = folder.path() / "safe.mp4";
  saccade::Run run(spec, project::new_project(std::make_unique<UnseekableClip>(spec.source, still_from), spec));
  RowsByFrame sink;
  run.add_sink(sink);
  run.execute([&](std::int64_t, std::int64_t) {
    if (sink.last == still_from) may_answer.count_down();
    // A camera leaves the detector's thread some time.
    if (sink.last >= still_from) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return sink.rows.empty();
  });
  ASSERT_EQ(sink.rows.size(), 1U);
  EXPECT_GT(sink.rows.begin()->first, still_from);
  const Box head = sink.rows.begin()->second.at(0).box();
  EXPECT_NEAR(head.x, SlidingClip::box(still_from).x - 6, 3);
  EXPECT_NEAR(head.width, 60, 4);
  EXPECT_EQ(run.recording().value().frames, 1);
}

}  // namespace
}  // namespace saccade::test
