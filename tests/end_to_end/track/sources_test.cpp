#include "fixture.hpp"

namespace saccade::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Sources : public TrackTest {
 protected:
  std::vector<CsvRow> expect_tracked(const std::string& source) {
    const Outcome outcome = track({source, "--box", "20,96,48,48"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, Not(HasSubstr("warning")));
    std::vector<CsvRow> rows = rows_of(outcome.out);
    EXPECT_EQ(rows.size(), SlidingClip::frames);
    for (std::size_t i = 0; i < rows.size(); ++i) EXPECT_EQ(rows[i].frame, i);
    expect_on_track(rows);
    return rows;
  }
};

TEST_F(Sources, APlainClipGivesARowAFrameFromTheGivenBoxOn) {
  const std::vector<CsvRow> rows = expect_tracked(write_sliding_clip(folder, "a.mp4"));
  EXPECT_EQ(rows.at(0).box, SlidingClip::box(0));
  EXPECT_EQ(rows.at(0).confidence, 1);
  EXPECT_NEAR(rows.at(119).time_s, 119 / 30.0, 1e-6);
}

TEST_F(Sources, APhoneClipStoredSideways) {
  write_sliding_clip(folder, "sideways.mp4", "-vf transpose=clock");
  const bool has_option = ffmpeg(folder, "-h full").find("-display_rotation") != std::string::npos;
  ffmpeg(folder, has_option ? "-display_rotation 90 -i sideways.mp4 -c copy a.mp4"
                            : "-i sideways.mp4 -c copy -metadata:s:v rotate=90 a.mp4");
  expect_tracked("a.mp4");
}

TEST_F(Sources, SoundThatOutlastsThePicture) {
  expect_tracked(write_sliding_clip(folder, "a.mkv", "-f lavfi -i sine=d=6 -c:a aac"));
}

TEST_F(Sources, AnOddSize) { expect_tracked(write_sliding_clip(folder, "a.mp4", "-vf format=yuv444p,pad=321:241")); }

TEST_F(Sources, SixteenBitGrey) { expect_tracked(write_sliding_clip(folder, "a.mkv", "-pix_fmt gray16le -c:v ffv1")); }

TEST_F(Sources, AnAlphaChannel) { expect_tracked(write_sliding_clip(folder, "a.mov", "-pix_fmt argb -c:v qtrle")); }

TEST_F(Sources, NamesThatLookLikeProtocolsOrPatterns) {
  write_sliding_clip(folder, "a.mp4");
  for (const std::string name : {"é 视频 50%: take 1.MP4", "concat:%03d.mp4", "camera:0"}) {
    std::filesystem::copy(folder / "a.mp4", folder / name);
    const Outcome outcome = track({name, "--box", "20,96,48,48", "--end", "5", "--record", name + ".mkv"});
    EXPECT_EQ(rows_of(outcome.out).size(), 6) << outcome.err;
    EXPECT_TRUE(std::filesystem::exists(folder / (name + ".mkv")));
  }
}

TEST_F(Sources, AFolderOfUnpaddedNamesWithAStrayFile) {
  write_bytes(folder / "frames/Thumbs.db", "");
  write_sliding_clip(folder, "frames/frame%d.png", "-c:v png -compression_level 1");
  expect_tracked("frames");
  EXPECT_EQ(rows_of(track("frames --box 20,96,48,48 --fps 4 --end 2").out).at(2).time_s, 0.5);
}

TEST_F(Sources, AVariableRateKeepsTrueTimesAndExactFrames) {
  write_sliding_clip(folder, "a.mp4", variable_rate);
  for (const std::string start : {"60", "2s"}) {
    const std::vector<CsvRow> rows = rows_of(track("a.mp4 --box 140,96,48,48@" + start).out);
    ASSERT_EQ(rows.size(), 60);
    expect_on_track(rows);
    EXPECT_EQ(rows[0].frame, 60);
    EXPECT_NEAR(rows[59].time_s, 7.9, 1e-6);
  }
  const std::vector<CsvRow> rows = rows_of(track("a.mp4 --box 20,96,48,48 --record out.mp4").out);
  const std::vector<double> recorded = frame_times("out.mp4");
  ASSERT_EQ(recorded.size(), 120);
  for (const CsvRow& row : rows) EXPECT_NEAR(recorded[row.frame], row.time_s, 1e-4);
}

TEST_F(Sources, StartAndEndTakeFramesOrTimes) {
  write_sliding_clip(folder, "a.ts", variable_rate);
  for (const std::string range : {"--start 65 --end 79", "--start 2.5s --end 0:04"}) {
    for (const Outcome& outcome : {track("a.ts --box 150,96,48,48 " + range),
                                   track_in_shell("cat a.ts | \"$@\"", "/dev/stdin --box 150,96,48,48 " + range)}) {
      const std::vector<CsvRow> rows = rows_of(outcome.out);
      ASSERT_EQ(rows.size(), 15) << outcome.err;
      EXPECT_EQ(rows[0].frame, 65);
      expect_on_track(rows);
    }
  }
  expect_refusal(track("a.ts --box 1,1,9,9 --start 120"), {"--start", "120 frames"});
  expect_refusal(track("a.ts --box 1,1,9,9 --start 9 --end 8"), {"--start", "past --end"});
}

TEST_F(Sources, AStreamCutShortGivesEveryFrameThatDecodes) {
  const std::string whole = read_bytes(write_sliding_clip(folder, "a.ts", "-bf 0"));
  const Words starts = words(ffprobe(folder, "-show_entries packet=pos a.ts"));
  write_bytes(folder / "cut.ts", whole.substr(0, std::stoul(starts.at(100)) + 3000));  // inside a keyframe
  const Outcome outcome = track("cut.ts --box 20,96,48,48");
  EXPECT_EQ(outcome.status, 0);
  const std::vector<CsvRow> rows = rows_of(outcome.out);
  ASSERT_EQ(rows.size(), 101);
  expect_on_track(std::span(rows).first(100));
  EXPECT_THAT(outcome.err, HasSubstr("warning: 'cut.ts' is damaged"));
}

TEST_F(Sources, AWhite4kClipWarnsOfNoTextureAndStaysFinite) {
  ffmpeg(folder, "-f lavfi -i color=white:s=4096x2160 -frames:v 3 -preset ultrafast a.mp4");
  const Outcome outcome = track("a.mp4 --box 3900,2000,100,100");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(rows_of(outcome.out).size(), 3);
  EXPECT_THAT(outcome.err, HasSubstr("the box of target 0 has no texture"));
}

TEST_F(Sources, ThatAreNoVideoAreRefusedWithTheCause) {
  write_bytes(folder / "text.mp4", "a letter to the editor\n");
  write_bytes(folder / "empty.mp4", "");
  write_bytes(folder / "out.csv", "precious");
  for (const auto& [name, cause] : {std::pair("text.mp4", "not a video"),
                                    {"empty.mp4", "is empty"},
                                    {"missing.mp4", "No such file"},
                                    {"camera:9999", "no such camera"},
                                    {"camera:front", "camera:N"}}) {
    expect_refusal(track({name, "--box", "1,1,9,9", "--out", "out.csv"}), {name, cause});
  }
  write_sliding_clip(folder, "index-last.mp4", "-crf 0");
  expect_refusal(track_in_shell("cat index-last.mp4 | \"$@\"", "- --box 1,1,9,9"), {"index at the end"});
  EXPECT_EQ(read_bytes(folder / "out.csv"), "precious");
}

TEST_F(Sources, TheDemoBringsItsOwnTargets) {
  const Outcome outcome = track("demo --start 5 --end 7");
  EXPECT_EQ(rows_of(outcome.out).size(), 9) << outcome.err;
}

}  // namespace
}  // namespace saccade::test
