#include "fixture.hpp"

namespace saccade::test {
namespace {

using testing::HasSubstr;

class Jobs : public TrackTest {
 protected:
  Jobs() { write_sliding_clip(folder, "a.mp4", "-frames:v 20"); }
};

TEST_F(Jobs, ExportAfterImportGivesTheSameFileAndSoDoesItsProject) {
  for (const std::string kind : {".csv", ".txt", ".xml"}) {
    ASSERT_EQ(track("a.mp4 --box ball=20,96,48,48 --box 200,9,30,30@5 --out first" + kind).status, 0);
    EXPECT_EQ(track(Words{"a.mp4", "--import", "first" + kind, "--save", "a.saccade", "--out", "second" + kind}).status,
              0);
    EXPECT_EQ(track("a.saccade --out third" + kind).status, 0);
    EXPECT_EQ(read_bytes(folder / ("second" + kind)), read_bytes(folder / ("first" + kind)));
    EXPECT_EQ(read_bytes(folder / ("third" + kind)), read_bytes(folder / ("first" + kind)));
  }
}

TEST_F(Jobs, ImportedBoxesAreContinuedOnlyOnRequest) {
  write_bytes(folder / "boxes.txt", "1,1,21,97,48,48\n11,1,41,97,48,48\n");
  EXPECT_EQ(rows_of(track("a.mp4 --import boxes.txt").out).size(), 2);
  const std::vector<CsvRow> rows = rows_of(track("a.mp4 --import boxes.txt --continue").out);
  EXPECT_EQ(rows.size(), 20);
  expect_on_track(rows);
  expect_refusal(track("a.mp4 --import boxes.txt --out boxes.txt"), {"boxes.txt"});
  write_bytes(folder / "long.txt", "99,1,21,97,48,48\n");
  expect_refusal(track("a.mp4 --import long.txt"), {"frame 98", "20 frames"});
}

TEST_F(Jobs, ADataSetHasThePicturesOfItsLabels) {
  ASSERT_EQ(track("a.mp4 --box 20,96,48,48 --format yolo --every 10 --out set").status, 0);
  EXPECT_EQ(ffprobe(folder, "-show_entries stream=width,height set/images/a_000010.jpg"), "320\n240\n");
  EXPECT_THAT(read_bytes(folder / "set/labels/a_000010.txt"), testing::ContainsRegex("^0 0\\.(19|20)"));
}

TEST_F(Jobs, AProjectRemembersItsStyleAndItsImage) {
  ffmpeg(folder, "-f lavfi -i color=red@0.5:s=16x16,format=rgba -frames:v 1 pin.png");
  const std::string job = "a.mp4 --box ball=20,96,48,48 --box 200,9,30,30 --style pin --image pin.png --encoder ffv1";
  const auto recorded = [&](const std::string& arguments) {
    EXPECT_EQ(track(arguments + " --record b.mkv").status, 0);
    return ffmpeg(folder, "-i b.mkv -f md5 -");
  };
  const std::string first = recorded(job + " --except ball --save a.saccade");
  EXPECT_THAT(read_bytes(folder / "a.saccade"), HasSubstr(R"("image": "pin.png")"));
  EXPECT_EQ(recorded("a.saccade --encoder ffv1"), first);
  EXPECT_EQ(recorded(job + " --only 1"), first);
  EXPECT_EQ(recorded("a.saccade --encoder ffv1 --only ball"), recorded(job + " --only 0"));
  expect_refusal(track(job + " --record b.mkv --except bal"), {"--except", "'bal'"});
  expect_refusal(track(job + " --record b.mkv --feather 1"), {"--feather needs --style blur"});
}

TEST_F(Jobs, ACoverThatNoTargetHasIsWarnedOf) {
  const std::string job = "a.mp4 --end 1 --box ball=20,96,48,48 --style blur --record b.mkv --except ball";
  EXPECT_THAT(track(job).err, HasSubstr("nothing is hidden"));
  EXPECT_THAT(track(job + " --invert").err, HasSubstr("the whole picture is covered"));
  EXPECT_THAT(track(job + " --box 200,9,30,30").err, testing::Not(HasSubstr("no target has the style")));
}

TEST_F(Jobs, BothWaysCoversATargetBeforeItsBoxAndReplays) {
  const std::string job = "a.mp4 --start 3 --box 44,96,48,48@12 --style fill --record b.mp4 --review b.csv";
  const std::string header = "id,first_frame,last_frame,start_s,end_s,reason,x,y,w,h\n";
  ASSERT_EQ(track(job + " --one-way").status, 0);
  EXPECT_EQ(read_bytes(folder / "b.csv"), header + "0,3,11,0.000,0.300,missing,,,,\n");
  const Outcome outcome = track(job + " --save a.saccade");
  EXPECT_EQ(rows_of(outcome.out).size(), 17);
  expect_on_track(rows_of(outcome.out));
  EXPECT_EQ(read_bytes(folder / "b.csv"), header);
  EXPECT_EQ(track("a.saccade").out, outcome.out);
}

TEST_F(Jobs, BothWaysFillsALostSpanFromItsFarEnd) {
  write_bytes(
      folder / "boxes.csv",
      "frame,id,x,y,w,h,state\n0,0,20,96,48,48,\n1,0,200,9,48,48,lost\n2,0,200,9,48,48,lost\n3,0,26,96,48,48,\n");
  const std::vector<CsvRow> rows = rows_of(track("a.mp4 --import boxes.csv --both-ways --end 5").out);
  EXPECT_EQ(rows.size(), 6);
  expect_on_track(rows);
}

TEST_F(Jobs, TheAngleIsClockwiseInDegrees) {
  ffmpeg(folder, "-f lavfi -i mandelbrot=s=160x160:r=30 -vf trim=end_frame=1,loop=20:1,rotate=n*PI/180 turning.mp4");
  const std::string rows = track("turning.mp4 --box 40,40,80,80 --columns angle").out;
  EXPECT_THAT(rows, HasSubstr("name,angle\n"));
  const auto last_of = [](const std::string& table) { return std::stod(table.substr(table.rfind(',') + 1)); };
  EXPECT_NEAR(last_of(rows), 20, 0.5);

  ffmpeg(folder, "-i turning.mp4 -vf scale=80:160,setsar=2 narrow.mp4");
  EXPECT_NEAR(last_of(track("narrow.mp4 --box 20,40,40,80 --columns angle").out), 20, 1);
  write_bytes(folder / "boxes.csv", "frame,id,x,y,w,h\n0,0,40,40,80,80\n10,0,40,40,80,80\n");
  EXPECT_NEAR(last_of(track("turning.mp4 --import boxes.csv --continue --columns angle").out), 20, 1.5);
}

}  // namespace
}  // namespace saccade::test
