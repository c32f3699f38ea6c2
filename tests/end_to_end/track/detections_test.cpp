#include <fmt/format.h>

#include <fstream>

#include "fixture.hpp"

namespace saccade::test {
namespace {

class Detections : public TrackTest {
 protected:
  /// The square is gone from frame 50 on. It is detected on every fourth frame from 8, and a sign clearly on one. A
  /// smudge is weakly detected on one.
  void SetUp() override {
    write_sliding_clip(folder, "clip.mp4", "-vf drawbox=0:90:320:60:gray:fill:enable='gte(n,50)'");
    std::ofstream file(folder.path() / "clip.txt");
    for (int frame = 8; frame < 50; frame += 4) {
      const Box box = SlidingClip::box(frame);
      file << fmt::format("{},-1,{},{},48,48,0.9,square\n", frame + 1, box.x + 1, box.y + 1);
    }
    file << "21,-1,250,10,40,40,0.9,sign\n29,-1,20,10,40,40,0.55,sign\n";
  }

  [[nodiscard]] bool is_red(int frame, int x, int y) const {
    const std::string rgb = ffmpeg(
        folder,
        fmt::format("-i styled.mp4 -vf select='eq(n,{})',crop=2:2:{}:{} -frames:v 1 -f rawvideo -pix_fmt rgb24 -",
                    frame, x, y));
    return static_cast<unsigned char>(rgb.at(0)) > 230 && static_cast<unsigned char>(rgb.at(1)) < 25;
  }

  [[nodiscard]] std::string text_of(const std::string& name) const {
    std::ifstream file(folder.path() / name);
    return {std::istreambuf_iterator<char>(file), {}};
  }
};

TEST_F(Detections, GiveRowsFromFirstSightToLastWhichAProjectAndABatchRepeat) {
  const Outcome found = track("clip.mp4 --detections clip.txt --save found.saccade");
  ASSERT_EQ(found.status, 0) << found.err;
  const std::vector<CsvRow> rows = rows_of(found.out);
  ASSERT_EQ(rows.size(), 51U);
  EXPECT_EQ(rows.front().frame, 0);
  EXPECT_EQ(rows.back().id, 0);
  expect_on_track(std::span(rows).first(50));
  EXPECT_EQ(rows.back().state, "uncertain");  // One weak frame is not yet a loss.
  EXPECT_THAT(found.out, testing::EndsWith(",square\n"));

  std::ofstream(folder.path() / "jobs.csv") << "source\nclip.mp4\n";
  const Outcome batch =
      run(Words{SACCADE_PROGRAM} + words("batch jobs.csv --detections . --out results"), environment, folder.path());
  ASSERT_EQ(batch.status, 0) << batch.err;
  EXPECT_EQ(text_of("results/clip.csv"), found.out);

  std::filesystem::remove(folder.path() / "clip.txt");
  EXPECT_EQ(track("found.saccade").out, found.out);
}

TEST_F(Detections, AVideoTooShortForProbationKeepsItsClearOnes) {
  write_sliding_clip(folder, "still.mp4", "-frames:v 1");
  std::ofstream(folder.path() / "still.txt") << "1,-1,21,97,48,48,0.9,square\n1,-1,200,10,40,40,0.55,smudge\n";
  const Outcome found = track("still.mp4 --detections still.txt");
  ASSERT_EQ(found.status, 0) << found.err;
  EXPECT_EQ(rows_of(found.out).size(), 1U);
  EXPECT_THAT(found.out, testing::HasSubstr("20.00,96.00,48.00,48.00"));
}

TEST_F(Detections, TheSummaryCountsFramesWithoutTargetsToo) {
  EXPECT_THAT(track("clip.mp4 --detections clip.txt").err, testing::HasSubstr("120 frames in"));
}

TEST_F(Detections, MixWithDrawnTargetsAndAreStyledByClass) {
  const Outcome outcome = track(
      "clip.mp4 --detections clip.txt --box spot=200,170,40,40 --style fill --colour ff0000 --only square,sign "
      "--record styled.mp4 --review review.csv");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::vector<CsvRow> rows = rows_of(outcome.out);
  EXPECT_EQ(std::ranges::count(rows, 0, &CsvRow::id), SlidingClip::frames);
  EXPECT_EQ(std::ranges::count(rows, 1, &CsvRow::id), 52);
  EXPECT_EQ(text_of("review.csv"),
            "id,first_frame,last_frame,start_s,end_s,reason,x,y,w,h\n,28,28,0.933,0.967,uncovered,19,9,40,40\n")
      << "the smudge is listed, and a brief doubt is not";
  EXPECT_TRUE(is_red(0, 44, 120));
  EXPECT_FALSE(is_red(8, 220, 190));
  EXPECT_FALSE(is_red(52, 140, 120));
  EXPECT_TRUE(is_red(20, 270, 30)) << "what is clearly detected only once is covered too";
  EXPECT_FALSE(is_red(28, 40, 30)) << "but not what is detected weakly";
  EXPECT_FALSE(is_red(40, 270, 30));
}

TEST_F(Detections, LeaveOneFoundTargetBareByAPointOnIt) {
  const std::string hide = "clip.mp4 --detections clip.txt --style fill --colour ff0000 --record styled.mp4 --except ";
  ASSERT_EQ(track(hide + "270,30@20").status, 0);
  EXPECT_FALSE(is_red(20, 270, 30));
  EXPECT_TRUE(is_red(20, 84, 120));
  const Outcome missed = track(hide + "270,200@20");
  EXPECT_EQ(missed.status, 2);
  EXPECT_THAT(missed.err, testing::HasSubstr("no target is at 270,200 on frame 20"));
}

TEST_F(Detections, HandTheFollowStyleOnToAnotherWhenOneEnds) {
  ffmpeg(folder, "-i clip.mp4 -vf drawbox=240:160:40:40:red:fill:enable='gte(n,60)' -preset ultrafast two.mp4");
  std::ofstream file(folder.path() / "clip.txt", std::ios::app);
  for (int frame = 60; frame < SlidingClip::frames; frame += 4) file << frame + 1 << ",-1,237,157,48,48,0.9,lamp\n";
  file.close();
  ASSERT_EQ(track("two.mp4 --detections clip.txt --style follow --aspect 1:1 --zoom 3 --record styled.mp4").status, 0);
  EXPECT_TRUE(is_red(110, 120, 120));
}

TEST_F(Detections, OfOurOwnNeedAKnownClassAndItsModel) {
  expect_refusal(track("clip.mp4 --detect unicorn"), {"unicorn"});
  expect_refusal(track("clip.mp4 --detect face --model empty --out a.csv"), {"model fetch"});
  expect_refusal(track("clip.mp4 --detect face --detections clip.txt"), {"not both"});
  expect_refusal(track("clip.mp4 --detect face --detect-every 0"), {"from 1 to 60"});
}

TEST_F(Detections, AreNeverWrittenOverAndMustSuitTheRun) {
  expect_refusal(track("clip.mp4 --detections clip.txt --out clip.txt"), {"clip.txt", "reads it"});
  expect_refusal(track("clip.mp4 --detections clip.txt --style blur --only car --record a.mp4"), {"named 'car'"});
  expect_refusal(track("clip.mp4 --box 20,96,48,48 --min-score 0.5"), {"--min-score needs --detections"});
  std::ofstream(folder.path() / "long.txt") << "121,-1,5,5,9,9\n";
  expect_refusal(track("clip.mp4 --detections long.txt"), {"frame 121", "120 frames"});
}

}  // namespace
}  // namespace saccade::test
