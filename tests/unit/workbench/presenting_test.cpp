#include <gmock/gmock.h>

#include "support/backends.hpp"
#include "support/clips.hpp"
#include "support/workbench_driver.hpp"

namespace saccade::test {
namespace {

/// Keeps the middle sample of each picture that the virtual camera gets.
struct MiddleSamples final : CameraDriver {
  std::atomic<int> last = -1;

  bool control(unsigned long /*request*/, void* /*argument*/) override { return true; }
  bool take(std::span<const std::uint8_t> picture) override {
    last = picture[120 * 320 + 160];
    return true;
  }
};

/// The clip brightens from left to right, so the middle of a picture says where that looks. Targets 0 and 1 stand at
/// x = 60 and 260, and have rows on the first 40 of its 50 frames.
class Presenting : public BackendTest {
 protected:
  void open(const Styling& styling) {
    ffmpeg(folder, "-f lavfi -i color=s=320x240:r=30,geq=lum=30+X/2:cb=128:cr=128 -frames:v 50 -c:v ffv1 ramp.mkv");
    RunSpec spec{.source = folder / "ramp.mkv", .settings = {.backend = GetParam(), .tuning = {}}};
    spec.fovea.mode = FoveaMode::off;
    spec.styling = [=](const Styling&, const TargetNames&) { return styling; };
    spec.receivers = {{Receiver::Kind::camera, "", "the camera"}};
    spec.record.camera_driver = camera;
    bench.emplace(workbench::Open{spec});
    bench->ask(workbench::Inspect{.target = {}, .output = true, .lifts_covers = true});
  }

  void add_target(TargetId id) {
    project::Import rows{id, "", {{0, project::Keyframe::box}}};
    for (int frame = 0; frame < 40; ++frame) {
      const Box box{40.0F + 200.0F * static_cast<float>(id), 100, 40, 40};
      rows.rows.push_back({frame, {id, box, 1, TrackState::tracking, {}, frame / 30.0}});
    }
    bench->ask(rows);
  }

  [[nodiscard]] int output_at(int x, int y) const {
    return writable(bench->state()->output->picture->frame.image, 0, y)[x];
  }

  ScratchFolder folder;
  std::shared_ptr<MiddleSamples> camera = std::make_shared<MiddleSamples>();
  std::optional<WorkbenchDriver> bench;
};

TEST_P(Presenting, AHandoverGlidesAlikeInTheOutputTheCameraAndARecordingUnderWay) {
  Styling styling{.effect = usual_effect(RecordStyle::follow), .framing = {.aspect = 4.0 / 3, .zoom = 4}};
  open(styling);
  add_target(0);
  add_target(1);
  bench->ask(workbench::Record{{folder / "live.mkv", styling, "libx264", "preset=ultrafast:crf=0"}});
  std::vector<int> shown{output_at(160, 120)};
  for (int frame = 1; frame < 35; ++frame) {
    bench->ask(workbench::Step{1});
    if (frame == 5) {
      styling.framing.hand_over(1, bench->state()->picture->frame.time_s);
      bench->ask(project::SetStyling{styling});
    }
    shown.push_back(output_at(160, 120));
    ASSERT_TRUE(eventually([&] { return std::abs(camera->last - shown.back()) <= 1; })) << "frame " << frame;
  }
  EXPECT_EQ(bench->state()->output->picture->on_device.has_value(), GetParam() == Backend::cuda);
  EXPECT_NEAR(shown[5], 30 + 60 / 2, 1);
  EXPECT_NEAR(shown[17], 30 + 160 / 2, 2) << "half way, after 0.4 s";
  EXPECT_NEAR(shown[29], 30 + 260 / 2, 1);
  for (int frame = 1; frame < 35; ++frame)
    EXPECT_THAT(shown[frame] - shown[frame - 1], testing::AllOf(testing::Ge(0), testing::Le(8)));

  bench->ask(workbench::StopRecording{});
  bench->wait_until([](const workbench::Snapshot& now) { return now.recording.empty(); });
  const auto recording = open_source(folder / "live.mkv");
  for (int frame = 0; frame < 35; ++frame)
    EXPECT_NEAR(writable(recording->read().value().image, 0, 120)[160], shown[frame], 1) << frame;
  bench->ask(workbench::Save{folder / "show.saccade"});
  EXPECT_EQ(project::load(folder / "show.saccade").document.styling, styling);
  EXPECT_EQ(bench->errors(), "");
}

TEST_P(Presenting, TheOutputIsAllCoveredUnlessEveryHiddenTargetHasAPlace) {
  constexpr int black = 16;
  const auto is_all_covered = [&] {
    for (int i = 0; i < 320 * 240; i += 7) {
      if (output_at(i % 320, i / 320) != black) return false;
    }
    return true;
  };
  open(usual_styling(RecordStyle::fill));
  EXPECT_TRUE(is_all_covered()) << "there is no target yet";
  add_target(0);
  EXPECT_EQ(output_at(60, 120), black) << "the main window's covers are lifted";
  EXPECT_EQ(output_at(260, 120), 30 + 260 / 2);
  bench->ask(workbench::Seek{45});
  EXPECT_TRUE(is_all_covered());
}

SACCADE_TEST_ON_BOTH_BACKENDS(Presenting);

TEST(Handovers, ANewOneReplacesThoseFromItsTimeOnAndAnotherStyleDropsThem) {
  Styling styling = usual_styling(RecordStyle::follow);
  for (const auto& [time_s, id] : {Handover{1, 4}, {2, 4}, {3, 5}, {5, 6}, {4, 7}})
    styling.framing.hand_over(id, time_s);
  EXPECT_THAT(styling.framing.handovers, testing::ElementsAre(Handover{1, 4}, Handover{3, 5}, Handover{4, 7}));
  EXPECT_EQ(styling.framing.target_at(0.9), 0);
  EXPECT_EQ(styling.framing.target_at(3), 5);
  EXPECT_THAT(restyled(styling, RecordStyle::stabilise).framing.handovers, testing::IsEmpty());
}

}  // namespace
}  // namespace saccade::test
