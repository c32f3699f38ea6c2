#include <gmock/gmock.h>

#include "engine/project/replay.hpp"
#include "formats/mask_files.hpp"
#include "support/clips.hpp"
#include "support/workbench_driver.hpp"

namespace saccade::test {
namespace {

using namespace workbench;
using enum RecordStyle;

constexpr int frames = 30;

std::string samples_of(const Image& image) {
  std::string samples;
  for (int plane = 0; plane < 3; ++plane) {
    const int halving = plane == 0 ? 0 : 1;
    for (int y = 0; y < image.height >> halving; ++y) {
      samples.append(reinterpret_cast<const char*>(writable(image, plane, y)), image.width >> halving);
    }
  }
  return samples;
}

/// Target 0 slides, turns, and is lost on frames 10 to 19. Target 1 stands still.
class Looks : public testing::Test {
 protected:
  Looks() {
    bench.emplace(Open{.name = write_sliding_clip(folder, "in.mp4", "-frames:v 30"),
                       .settings = {.backend = Backend::cpu, .tuning = {}}});
    for (const TargetId id : {0, 1}) {
      project::Import rows{id, "", {{0, project::Keyframe::box}}};
      for (int frame = 0; frame < frames; ++frame) {
        const bool lost = id == 0 && frame / 10 == 1;
        const Box box = id == 0 && !lost ? SlidingClip::box(frame) : Box{240, 20.0F + 150.0F * lost, 40, 40};
        rows.rows.push_back(
            {frame, {frame / 30.0, box, 1, lost ? TrackState::lost : TrackState::tracking, {}, 2.0F * frame}});
      }
      bench->ask(rows);
    }
    bench->ask(Inspect{.target = {}, .composed = true});
  }

  Frame preview(const VideoLook& look, int frame) {
    bench->ask(project::SetLook{look});
    bench->ask(Seek{frame});
    return bench->state()->composed->picture->frame;
  }

  int luma(const VideoLook& look, int frame, int x, int y) { return writable(preview(look, frame).image, 0, y)[x]; }

  void record(const RecordOptions& options) {
    bench->ask(Record{options, true});
    bench->wait_until([](const Snapshot& now) { return !now.job; });
    ASSERT_EQ(bench->errors(), "");
  }

  ScratchFolder folder;
  std::optional<WorkbenchDriver> bench;
};

TEST_F(Looks, ThePreviewIsTheRecordingInEveryStyle) {
  write_mask_file(folder / "pin.png", {2, 2, {1, 2, 3, 4}});
  bench->ask(project::SetRange{{2, 27}});
  for (std::size_t style = 0; style < record_styles.size(); ++style) {
    SCOPED_TRACE(record_styles[style].name);
    VideoLook look = usual_look(static_cast<RecordStyle>(style));
    look.effect.image = folder / "pin.png";
    look.effect.with_angle = true;
    look.framing = {.zoom = 1.5F, .smoothing_s = 0.2F};
    look.own[1] = {pixelate, Shape::ellipse, 0.1F, 0.3F};
    record({folder / "out.mkv", look, "libx264", "preset=ultrafast:crf=0"});
    const auto recording = open_source(folder / "out.mkv");
    for (int frame = 2; frame <= 27; ++frame) {
      const Frame recorded = recording->read().value();
      if (frame % 5 == 2) {
        EXPECT_TRUE(samples_of(preview(look, frame).image) == samples_of(recorded.image)) << "frame " << frame;
      }
    }
  }
}

TEST_F(Looks, AShapeLiesOnItsTargetsOrOnAllElse) {
  constexpr int white = 235;
  VideoLook look{{.style = fill, .shape = Shape::ellipse, .margin = 0, .colour = {255, 255, 255}}};
  EXPECT_EQ(luma(look, 0, 44, 120), white);
  EXPECT_EQ(luma(look, 0, 21, 97), luma(usual_look(clean), 0, 21, 97)) << "the box's corner";
  look.own[1] = usual_effect(clean);
  EXPECT_EQ(luma(look, 0, 260, 40), luma(usual_look(clean), 0, 260, 40));
  look.invert = true;
  EXPECT_EQ(luma(look, 0, 44, 120), luma(usual_look(clean), 0, 44, 120));
  EXPECT_EQ(luma(look, 0, 260, 40), white);
  EXPECT_EQ(luma(look, 15, 260, 190), white) << "a lost target's guess uncovers nothing";
  EXPECT_NEAR(luma(usual_look(spotlight), 0, 160, 220), 16 + 0.3 * (luma(usual_look(clean), 0, 160, 220) - 16), 1);
}

TEST_F(Looks, AreUndoneByStyleAndAdjustmentAndSavedSo) {
  VideoLook look = usual_look(pixelate);
  look.own[1] = usual_effect(clean);
  const VideoLook chosen = look;
  for (const float strength : {0.5F, 0.6F, 0.7F}) {
    look.effect.strength = strength;
    bench->ask(project::SetLook{look});
  }
  EXPECT_EQ(restyled(look, blur).effect.strength, 0.7F);
  bench->ask(project::SetLook{restyled(look, blur)});
  bench->ask(project::Undo{});
  EXPECT_EQ(bench->state()->document.look, look);
  bench->ask(project::Undo{});
  EXPECT_EQ(bench->state()->document.look, chosen);

  bench->ask(Save{folder / "p.saccade"});
  const project::Project stored = project::load(folder / "p.saccade");
  EXPECT_EQ(stored.document.look, chosen);
  project::FrameStore source(open_source(folder / "in.mp4", {}));
  const project::Document again =
      project::replay(stored, source, Backend::cpu, 1, {}, ignore_warning, [](auto...) { return true; }).document;
  EXPECT_EQ(again.look, chosen);
  EXPECT_EQ(again.targets.size(), 2);
}

TEST_F(Looks, StabilisingHoldsTheTargetStill) {
  for (const int x : {26, 38, 50, 62}) {
    EXPECT_EQ(luma(usual_look(stabilise), 25, x, 115), luma(usual_look(clean), 25, x + 50, 115));
  }
  EXPECT_EQ(luma(usual_look(stabilise), 25, 300, 115), 16) << "beyond the source";
}

TEST_F(Looks, StabilisingWithAZoomKeepsATargetAtTheEdgeInView) {
  const VideoLook look{usual_effect(stabilise), false, {.zoom = 4}};
  for (const int x : {-18, -6, 6, 18}) {
    EXPECT_NEAR(luma(look, 25, 162 + 4 * x, 102), luma(usual_look(clean), 25, 94 + x, 115), 3);
  }
}

TEST_F(Looks, AZoomedCropHasItsTargetInTheMiddle) {
  const VideoLook look{usual_effect(follow), false, {.width = 320, .height = 240, .zoom = 4, .smoothing_s = 0}};
  for (const int x : {-18, -6, 6, 18}) {
    EXPECT_NEAR(luma(look, 25, 162 + 4 * x, 102), luma(usual_look(clean), 25, 94 + x, 115), 3);
  }
}

TEST_F(Looks, ACutoutInMovIsProResWithAlpha) {
  bench->ask(project::SetRange{{0, 1}});
  record({folder / "out.mov", usual_look(cutout)});
  EXPECT_EQ(ffprobe(folder, "-show_entries stream=codec_tag_string out.mov"), "ap4h\n");
  const std::string pixels = ffmpeg(folder, "-i out.mov -frames:v 1 -pix_fmt rgba -f rawvideo -");
  const auto alpha = [&](int x, int y) { return static_cast<std::uint8_t>(pixels.at(4 * (320 * y + x) + 3)); };
  EXPECT_EQ(alpha(44, 120), 255);
  EXPECT_EQ(alpha(160, 220), 0);
}

}  // namespace
}  // namespace saccade::test
