#include <gmock/gmock.h>

#include "support/clips.hpp"
#include "support/workbench_driver.hpp"

namespace saccade::test {
namespace {

using namespace workbench;

class WorkbenchMeasuring : public testing::Test {
 protected:
  WorkbenchMeasuring() {
    bench.emplace(Open{{.source = write_sliding_clip(folder, "in.mp4", "-frames:v 20"),
                        .settings = {.backend = Backend::cpu, .tuning = {}},
                        .targets = {{"square", SlidingClip::box(0), false, {}}},
                        .measures = {.summary = folder / "summary.csv"}}});
    bench->ask(Inspect{.target = {}, .measures = true});
    bench->ask(TrackClip{});
  }

  /// On frame 10, once it is in this unit.
  double speed_in(const std::string& unit) {
    const auto sample = [](const Snapshot& now) { return now.measurements->series.at(0).at(10); };
    bench->wait_until([&](const Snapshot& now) {
      return !now.job && now.measurements && now.measurements->unit == unit && sample(now) &&
             sample(now)->has(Quantity::speed);
    });
    return (*sample(*bench->state()))[Quantity::speed];
  }

  const Measuring in_cm{.ruler = Ruler{0, {0, 0}, {100, 0}, 50, "cm"}, .drawing = {true, true, true, 0.2}};
  ScratchFolder folder;
  std::optional<WorkbenchDriver> bench;
};

TEST_F(WorkbenchMeasuring, IsUndoneSavedAndWrittenOnClosing) {
  EXPECT_NEAR(speed_in("px"), 60, 1);
  bench->ask(project::SetMeasuring{in_cm});
  EXPECT_NEAR(speed_in("cm"), 30, 0.5);
  bench->ask(project::SetMeasuring{{.keep_repeats = true}});
  bench->ask(project::Undo{});
  bench->ask(Save{folder / "p.saccade"});
  const project::Document stored = project::load(folder / "p.saccade").document;
  EXPECT_EQ(stored.measuring, in_cm);
  EXPECT_EQ(stored.camera.last_until(), 19);
  bench->ask(ExportMeasures{folder / "m.csv"});
  bench->ask(Close{});
  bench->wait_until([](const Snapshot& now) { return !now.picture; });
  EXPECT_EQ(bench->errors(), "");
  EXPECT_THAT(read_bytes(folder / "m.csv"), testing::HasSubstr("speed_cm_per_s"));
  EXPECT_THAT(read_bytes(folder / "summary.csv"), testing::HasSubstr("0,square,0,19,top_speed,"));
}

TEST_F(WorkbenchMeasuring, PreviewsTheMotionThatItRecords) {
  bench->ask(project::SetStyling{usual_styling(RecordStyle::clean)});
  bench->ask(project::SetMeasuring{in_cm});
  bench->ask(Record{{folder / "out.mkv", usual_styling(RecordStyle::clean), "ffv1"}, true});
  bench->wait_until([](const Snapshot& now) { return !now.job; });
  bench->ask(Seek{19});
  const std::shared_ptr<const Snapshot> now = bench->state();
  const auto luma_of = [](const Image& image) {
    std::string samples;
    for (int y = 0; y < image.height; ++y) samples.append(reinterpret_cast<char*>(writable(image, 0, y)), image.width);
    return samples;
  };
  const std::string shown = luma_of(now->composed->picture->frame.image);
  ffmpeg(folder, "-i out.mkv -vf select=eq(n\\,19) -f rawvideo last.raw");
  EXPECT_TRUE(read_bytes(folder / "last.raw").starts_with(shown));
  EXPECT_TRUE(shown != luma_of(now->picture->frame.image));
}

}  // namespace
}  // namespace saccade::test
