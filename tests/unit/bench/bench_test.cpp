#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "bench/catalogue.hpp"
#include "bench/files.hpp"
#include "bench/report.hpp"
#include "bench/timing.hpp"
#include "io/scratch_folder.hpp"
#include "media/source.hpp"

namespace saccade::bench {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> selected(const std::vector<std::string>& selectors) {
  const Benchmarks all{{"cuda/box/1", "", {}}, {"cuda/ssd/16", "", {}}, {"cpu/ssd/16", "", {}}};
  std::vector<std::string> names;
  for (const Benchmark& benchmark : select(all, selectors)) names.push_back(benchmark.name);
  return names;
}

TEST(BenchSelection, MatchesWholeWordsAndKeepsTheOrder) {
  EXPECT_THAT(selected({}), testing::SizeIs(3));
  EXPECT_THAT(selected({"1"}), ElementsAre("cuda/box/1"));
  EXPECT_THAT(selected({"cpu", "cuda/ssd", "16"}), ElementsAre("cuda/ssd/16", "cpu/ssd/16"));
  EXPECT_THROW(selected({"cpu", "ss"}), InputError);
}

TEST(BenchTiming, PercentilesAreByNearestRank) {
  std::vector<double> samples(200);
  std::iota(samples.rbegin(), samples.rend(), 1);
  EXPECT_EQ(summarise(samples).median, 100);
  EXPECT_EQ(summarise(samples).p99, 198);
  EXPECT_EQ(summarise({7}).p99, 7);
}

TEST(BenchTiming, EveryStepIsCheckedInOrder) {
  int steps = 0;
  int checks = 0;
  std::ignore = time_steps({[&](int step) { EXPECT_EQ(step, steps++); }, [&](int step) { EXPECT_EQ(step, checks++); }});
  EXPECT_GT(steps, 10);
  EXPECT_EQ(checks, steps);
}

TEST(BenchTiming, TrialsTakeTurnsAndEachKeepsItsOwnCount) {
  std::string order;
  const auto trial = [&](char name) {
    return Trial{[&order, name, steps = 0](int step) mutable {
      EXPECT_EQ(step, steps++);
      if (!order.ends_with(name)) order += name;
    }};
  };
  std::ignore = time_in_turns(trial('a'), trial('b'));
  EXPECT_THAT(order, testing::MatchesRegex("(ab){11}"));
}

TEST(BenchOutcome, AWrongResultHasNoFigure) {
  const Outcome outcome = run_benchmark({"row", "", [] {
                                           verify(false, "it must be right");
                                           return std::vector<BenchRow>(1);
                                         }});
  EXPECT_EQ(outcome.status, Outcome::Status::failed);
  EXPECT_THAT(table_lines(outcome), ContainsRegex("^row +failed: wrong result: it must be right\n$"));
}

TEST(BenchOutcome, AMissingPeerIsNotedAndTheOthersAreCompared) {
  BenchRow row{{0.02, 0.031}};
  add_peer(row, "absent", []() -> Figure { throw Unavailable("not here"); });
  add_peer(row, "slow", [] { return Figure{0.5}; });
  EXPECT_THAT(table_lines({.name = "row", .rows = {row}}),
              ContainsRegex("^row +0.0200 +0.0310 ms +25.0x +0.500 +- +slow\n +no absent: not here\n$"));
}

TEST(BenchScene, TargetsMoveInsideTheFrameAndNeverTouch) {
  const Scene scene({.size = {640, 360}, .targets = 64, .target_size = {32, 32}});
  for (int step = 0; step < Scene::period; ++step) {
    cv::Mat taken = cv::Mat::zeros(scene.luma(step).size(), CV_8UC1);
    for (int target = 0; target < scene.targets(); ++target) taken(scene.place(target, step)) = 1;
    EXPECT_EQ(cv::countNonZero(taken), 64 * 32 * 32);
  }
  EXPECT_TRUE(scene.covers(scene.place(5, 0), 5, Scene::period));
  EXPECT_FALSE(scene.covers(scene.place(5, 0), 5, Scene::period / 2));
}

TEST(BenchFiles, ARepeatedClipHasEveryFrameAtItsTime) {
  const ScratchFolder folder;
  // A clip's length is stated in milliseconds, which these round in each way.
  for (const int units : {1, 2, 3}) {
    write_clip(Scene({.size = {640, 360}}), units, folder / "clip.mp4");
    const auto source = open_source(folder / "clip.mp4");
    int frames = 0;
    while (const auto frame = source->read()) ASSERT_NEAR(frame->time_s * clip_fps, frames++, 0.01);
    EXPECT_EQ(frames, units * clip_unit);
  }
}

TEST(BenchFiles, AProgramThatIsMissingDiffersFromOneThatFails) {
  EXPECT_THROW(run_program({"saccade-no-such-program"}), Unavailable);
  EXPECT_THAT([] { run_program({"false"}); }, testing::ThrowsMessage<Error>(HasSubstr("did not end with success")));
}

}  // namespace
}  // namespace saccade::bench
