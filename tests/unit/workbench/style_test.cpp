#include <gmock/gmock.h>

#include "formats/mask_files.hpp"
#include "replayed.hpp"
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
class Styles : public testing::Test {
 protected:
  Styles() {
    bench.emplace(Open{{.source = write_sliding_clip(folder, "in.mp4", "-frames:v 30"),
                        .settings = {.backend = Backend::cpu, .tuning = {}}}});
    for (const TargetId id : {0, 1}) {
      project::Import rows{id, "", {{0, project::Keyframe::box}}};
      for (int frame = 0; frame < frames; ++frame) {
        const bool lost = id == 0 && frame / 10 == 1;
        const Box box = id == 0 && !lost ? SlidingClip::box(frame) : Box{240, 20.0F + 150.0F * lost, 40, 40};
        rows.rows.push_back(
            {frame, {id, {box, 2.0F * frame}, 1, lost ? TrackState::lost : TrackState::tracking, {}, frame / 30.0}});
      }
      bench->ask(rows);
    }
    bench->ask(Inspect{.target = {}, .composed = true});
  }

  Frame preview(const Styling& styling, int frame) {
    bench->ask(project::SetStyling{styling});
    bench->ask(Seek{frame});
    return (bench->state()->reframed ? bench->state()->reframed : bench->state()->composed)->picture->frame;
  }

  int luma(const Styling& styling, int frame, int x, int y) { return writable(preview(styling, frame).image, 0, y)[x]; }

  void record(const RecordOptions& options) {
    bench->ask(Record{options, true});
    bench->wait_until([](const Snapshot& now) { return !now.job; });
    ASSERT_EQ(bench->errors(), "");
  }

  ScratchFolder folder;
  std::optional<WorkbenchDriver> bench;
};

TEST_F(Styles, ThePreviewIsTheRecordingInEveryStyle) {
  write_mask_file(folder / "pin.png", {2, 2, {1, 2, 3, 4}});
  bench->ask(project::SetRange{{2, 27}});
  for (std::size_t style = 0; style < record_styles.size(); ++style) {
    SCOPED_TRACE(record_styles[style].name);
    Styling styling = usual_styling(static_cast<RecordStyle>(style));
    styling.effect.image = folder / "pin.png";
    styling.effect.with_angle = true;
    styling.framing = {.zoom = 1.5F, .smoothing_s = 0.2F};
    styling.own[1] = {pixelate, Shape::ellipse, 0.1F, 0.3F};
    record({folder / "out.mkv", styling, "libx264", "preset=ultrafast:crf=0"});
    const auto recording = open_source(folder / "out.mkv");
    for (int frame = 2; frame <= 27; ++frame) {
      const Frame recorded = recording->read().value();
      if (frame % 5 == 2) {
        EXPECT_TRUE(samples_of(preview(styling, frame).image) == samples_of(recorded.image)) << "frame " << frame;
      }
    }
  }
}

TEST_F(Styles, AShapeLiesOnItsTargetsOrOnAllElse) {
  constexpr int white = 235;
  Styling styling{{.style = fill, .shape = Shape::ellipse, .margin = 0, .colour = {255, 255, 255}}};
  EXPECT_EQ(luma(styling, 0, 44, 120), white);
  EXPECT_EQ(luma(styling, 0, 21, 97), luma(usual_styling(clean), 0, 21, 97)) << "the box's corner";
  styling.own[1] = usual_effect(clean);
  EXPECT_EQ(luma(styling, 0, 260, 40), luma(usual_styling(clean), 0, 260, 40));
  styling.invert = true;
  EXPECT_EQ(luma(styling, 0, 44, 120), luma(usual_styling(clean), 0, 44, 120));
  EXPECT_EQ(luma(styling, 0, 260, 40), white);
  EXPECT_EQ(luma(styling, 15, 260, 190), white) << "a lost target's guess uncovers nothing";
  EXPECT_NEAR(luma(usual_styling(spotlight), 0, 160, 220), 16 + 0.3 * (luma(usual_styling(clean), 0, 160, 220) - 16),
              1);
}

TEST_F(Styles, AreUndoneByStyleAndAdjustmentAndSavedSo) {
  Styling styling = usual_styling(pixelate);
  styling.own[1] = usual_effect(clean);
  const Styling chosen = styling;
  for (const float strength : {0.5F, 0.6F, 0.7F}) {
    styling.effect.strength = strength;
    bench->ask(project::SetStyling{styling});
  }
  EXPECT_EQ(restyled(styling, blur).effect.strength, 0.7F);
  bench->ask(project::SetStyling{restyled(styling, blur)});
  bench->ask(project::Undo{});
  EXPECT_EQ(bench->state()->document.styling, styling);
  bench->ask(project::Undo{});
  EXPECT_EQ(bench->state()->document.styling, chosen);

  bench->ask(Save{folder / "p.saccade"});
  const project::Project stored = project::load(folder / "p.saccade");
  EXPECT_EQ(stored.document.styling, chosen);
  project::FrameStore source(open_source(folder / "in.mp4", {}));
  const project::Document again = test::replayed(stored, source, Backend::cpu, 1);
  EXPECT_EQ(again.styling, chosen);
  EXPECT_EQ(again.targets.size(), 2);
}

TEST_F(Styles, StabilisingHoldsTheTargetStill) {
  for (const int x : {26, 38, 50, 62}) {
    EXPECT_EQ(luma(usual_styling(stabilise), 25, x, 115), luma(usual_styling(clean), 25, x + 50, 115));
  }
  EXPECT_EQ(luma(usual_styling(stabilise), 25, 300, 115), 16) << "beyond the source";
}

TEST_F(Styles, StabilisingWithAZoomKeepsATargetAtTheEdgeInView) {
  const Styling styling{usual_effect(stabilise), false, {.zoom = 4}};
  for (const int x : {-18, -6, 6, 18}) {
    EXPECT_NEAR(luma(styling, 25, 162 + 4 * x, 102), luma(usual_styling(clean), 25, 94 + x, 115), 3);
  }
}

TEST_F(Styles, AZoomedCropHasItsTargetInTheMiddle) {
  const Styling styling{usual_effect(follow), false, {.width = 320, .height = 240, .zoom = 4, .smoothing_s = 0}};
  for (const int x : {-18, -6, 6, 18}) {
    EXPECT_NEAR(luma(styling, 25, 162 + 4 * x, 102), luma(usual_styling(clean), 25, 94 + x, 115), 3);
  }
}

TEST_F(Styles, ACutoutInMovIsProResWithAlpha) {
  bench->ask(project::SetRange{{0, 1}});
  record({folder / "out.mov", usual_styling(cutout)});
  EXPECT_EQ(ffprobe(folder, "-show_entries stream=codec_tag_string out.mov"), "ap4h\n");
  const std::string pixels = ffmpeg(folder, "-i out.mov -frames:v 1 -pix_fmt rgba -f rawvideo -");
  const auto alpha = [&](int x, int y) { return static_cast<std::uint8_t>(pixels.at(4 * (320 * y + x) + 3)); };
  EXPECT_EQ(alpha(44, 120), 255);
  EXPECT_EQ(alpha(160, 220), 0);
}

TEST_F(Styles, CoversAreOnThePictureUnlessTheyAreLifted) {
  bench->ask(Inspect{});
  Styling styling = usual_styling(follow);
  styling.own[1] = {.style = fill, .colour = {255, 255, 255}};
  EXPECT_EQ(luma(styling, 3, 260, 40), 235);
  EXPECT_TRUE(bench->state()->is_covered);
  bench->ask(Inspect{.target = {}, .lifts_covers = true});
  EXPECT_FALSE(bench->state()->composed || bench->state()->is_covered);
}

TEST_F(Styles, ADisputedTargetOpensNoHoleAndIsReviewed) {
  project::Import rows{2, "", {{0, project::Keyframe::box}}};
  for (int frame = 0; frame < 9; ++frame) {
    Observation& row = rows.rows.emplace_back(frame, Observation{2, Box{10, 190, 40, 40}, 1}).second;
    if (frame == 5) row.second = {{100, 190, 40, 40}, TrackState::tracking};
  }
  bench->ask(rows);
  const Styling styling{{.style = fill, .margin = 0, .colour = {255, 255, 255}}, true};
  EXPECT_LT(luma(styling, 4, 30, 210), 235);
  EXPECT_EQ(luma(styling, 5, 30, 210), 235);
  record({.path = folder / "out.mp4", .styling = styling, .review = folder / "review.csv"});
  EXPECT_EQ(read_bytes(folder / "review.csv"),
            "id,first_frame,last_frame,start_s,end_s,reason,x,y,w,h\n0,9,20,0.300,0.700,lost,,,,\n2,4,6,0.133,0.233,"
            "disputed,,,,\n");
}

TEST(Exports, ACancelledOneKeepsTheEarlierFileAndSaysSo) {
  const ScratchFolder folder;
  write_bytes(folder / "out.mp4", "precious");
  WorkbenchDriver bench(Open{{.source = "demo", .settings = {.backend = Backend::cpu, .tuning = {}}}});
  bench.ask(Record{{.path = folder / "out.mp4"}, true});
  bench.wait_until([](const Snapshot& now) { return now.job && now.job->done > 0.1F; });
  bench.ask(Cancel{});
  bench.wait_until([](const Snapshot& now) { return !now.job; });
  EXPECT_NE(bench.notices(Notice::Kind::warning).find("was cancelled"), std::string::npos);
  EXPECT_EQ(read_bytes(folder / "out.mp4"), "precious");
}

TEST_F(Styles, AllIsCoveredWhereAHiddenTargetIsNotTrackedYet) {
  bench->ask(project::Place{2, 5, Box{10, 190, 40, 40}});
  const Styling styling{{.style = fill, .colour = {255, 255, 255}}};
  EXPECT_LT(luma(styling, 5, 300, 230), 235);
  EXPECT_EQ(luma(styling, 6, 300, 230), 235);
  bench->ask(project::MarkAbsent{2, 6});
  EXPECT_LT(luma(styling, 7, 300, 230), 235);
}

}  // namespace
}  // namespace saccade::test
