#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "document/gaps.hpp"
#include "io/output_file.hpp"
#include "io/text_file.hpp"
#include "support/clips.hpp"
#include "support/workbench_driver.hpp"
#include "workbench/aside.hpp"

namespace saccade::workbench {
namespace {

TEST(LongTracks, HaveTheirGapsFoundAcrossPages) {
  project::Document document;
  project::FrameMap<Observation>& rows = document.targets[0].rows;
  for (int frame = 5; frame < 2000; ++frame) rows.set(frame, {});
  rows.set(7, {});
  rows.erase(640, 640);
  rows.erase(1000, 1407);
  EXPECT_EQ(rows.size(), 1995 - 1 - 408);
  EXPECT_EQ(rows.run_end(5, 1), 639);
  EXPECT_EQ(rows.run_end(999, -1), 641);
  EXPECT_EQ(rows.run_end(1999, -1), 1408);
  EXPECT_EQ(project::untracked_text(document, 1999, project::Gaps::all), "target 0 on frames 0-4, 640, 1000-1407");
}

/// More rows than the workbench goes through at once. Target 7 is lost on frames 40 to 49.
class LargeProject : public testing::Test {
 protected:
  static constexpr int frames = 60;
  static constexpr int targets = 2 * rows_at_once / frames;

  LargeProject() {
    std::string table = "frame,id,x,y,w,h,state\n";
    for (int frame = 0; frame < frames; ++frame) {
      for (int id = 0; id < targets; ++id) {
        const bool is_lost = id == 7 && frame / 10 == 4;
        table += fmt::format("{},{},{},96,48,48,{}\n", frame, id, 20 + 2 * frame, is_lost ? "lost" : "tracking");
      }
    }
    replace_file(folder / "in.csv", table);
    Open open;
    open.spec.source = test::write_sliding_clip(folder, "in.mp4", fmt::format("-frames:v {}", frames));
    open.spec.settings.backend = Backend::cpu;
    open.spec.fovea.mode = FoveaMode::off;
    bench.emplace(open).ask(ImportTracks{folder / "in.csv"});
  }

  test::ScratchFolder folder;
  std::optional<test::WorkbenchDriver> bench;
};

TEST_F(LargeProject, IsExportedAsItWasWhenAsked) {
  bench->ask(ExportTracks{folder / "out.csv"});
  bench->ask(project::Delete{0});
  bench->wait_until([](const Snapshot& now) { return !now.job; });
  EXPECT_EQ(std::ranges::count(read_text_file(folder / "out.csv", 16), '\n'), 1 + frames * targets);
  EXPECT_EQ(bench->errors(), "");
}

TEST_F(LargeProject, HasItsReviewAndMeasurementsCatchUpWithAnEdit) {
  bench->ask(Inspect{.target = {}, .review = true, .measures = true});
  bench->wait_until([](const Snapshot& now) { return now.review && now.measurements; });
  EXPECT_THAT(*bench->state()->review, testing::ElementsAre(ReviewSpan{7, 39, 50, Doubt::lost}));
  bench->ask(project::Delete{7});
  bench->wait_until([](const Snapshot& now) {
    return now.review->empty() && std::ssize(now.measurements->series) == targets - 1 && now.catching_up.empty();
  });
  EXPECT_NEAR(totals_of(bench->state()->measurements->series.back()).distance, 2 * (frames - 1), 0.1);
}

TEST_F(LargeProject, OpensWithItsKeysInAnyOrder) {
  bench->ask(Save{folder / "p.saccade"});
  const std::string sorted = nlohmann::json::parse(read_text_file(folder / "p.saccade", 16)).dump();
  ASSERT_LT(sorted.find("\"results\""), sorted.find("\"version\""));
  EXPECT_EQ(project::parse(sorted).document.observations_at(45), bench->state()->document.observations_at(45));
}

}  // namespace
}  // namespace saccade::workbench
