#include <csignal>

#include "fixture.hpp"

namespace saccade::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

bool has_window() { return run({SACCADE_PROGRAM, "--help"}).out.find("--play") != std::string::npos; }

class Outputs : public TrackTest {
 protected:
  Outputs() { write_sliding_clip(folder, "a.mp4", "-frames:v 10"); }
};

TEST_F(Outputs, NeverReplaceAnotherInputNorBecomeAFrame) {
  write_bytes(folder / "lens.json", R"({"K": [400, 0, 160, 0, 400, 120, 0, 0, 1], "D": [0, 0, 0, 0]})");
  expect_refusal(track("a.mp4 --box 1,1,9,9 --lens lens.json --format coco --out lens.json"), {"the run reads it"});
  fs::create_directory(folder / "frames");
  ffmpeg(folder, "-i a.mp4 -frames:v 2 frames/%d.png");
  expect_refusal(track("a.mp4 --box 1,1,9,9 --style pin --image frames/1.png --record b.mp4 --plot frames/1.png"),
                 {"the run reads it"});
  expect_refusal(track("frames --box 1,1,9,9 --plot frames/plot.png"), {"one of the source's frames"});
}

TEST_F(Outputs, ThatHideCarryNoTitleOfASoundTrack) {
  ffmpeg(folder, "-i a.mp4 -f lavfi -i sine=d=1 -c:v copy -c:a aac -metadata:s:a title=Interviewee talk.mkv");
  for (const std::string style : {"blur", "clean"}) {
    ASSERT_EQ(track("talk.mkv --box 20,96,48,48 --record b.mkv --style " + style).status, 0);
    EXPECT_EQ(read_bytes(folder / "b.mkv").find("Interviewee") != std::string::npos, style == "clean");
  }
}

TEST_F(Outputs, NeverReplaceTheSourceUnderAnyName) {
  const std::string original = read_bytes(folder / "a.mp4");
  fs::create_symlink("a.mp4", folder / "soft.mp4");
  fs::create_hard_link(folder / "a.mp4", folder / "hard.mp4");
  fs::create_directory_symlink(".", folder / "here");
  for (const std::string option : {"--out", "--record", "--save"}) {
    for (const std::string name : {"a.mp4", "./here/a.mp4", "soft.mp4", "hard.mp4"}) {
      expect_refusal(track({"a.mp4", "--box", "1,1,9,9", option, name}), {name, "it is the source"});
    }
  }
  expect_refusal(track_in_shell("\"$@\" >> soft.mp4", "a.mp4 --box 1,1,9,9"), {"it is the source"});
  expect_refusal(track_in_shell("\"$@\" < a.mp4", "- --box 1,1,9,9 --record a.mp4"), {"it is the source"});
  const std::string url = "file://" + (folder / "%61.mp4");
  expect_refusal(track({url, "--box", "1,1,9,9", "--record", "a.mp4"}), {"it is the source"});
  expect_refusal(track({"cache:file://" + (folder / "a.mp4"), "--box", "1,1,9,9", "--record", "a.mp4"}),
                 {"No such file"});
  EXPECT_TRUE(read_bytes(folder / "a.mp4") == original);
}

TEST_F(Outputs, MayStandBesideAFoldersImagesButNotReplaceOne) {
  write_sliding_clip(folder, "%d.png", "-frames:v 2 -c:v png");
  expect_refusal(track(". --box 1,1,9,9 --out 2.png"), {"2.png", "source's images"});
  for (int again = 0; again < 2; ++again) EXPECT_EQ(track(". --box 1,1,9,9 --out tracks.csv").status, 0);
}

TEST_F(Outputs, TakeTheirFormatFromTheFlagOrTheExtension) {
  EXPECT_EQ(track("a.mp4 --box 20,96,48,48 --end 0 --format otb").out, "21.00,97.00,48.00,48.00\n");
  track("a.mp4 --box 20,96,48,48 --end 3 --out b.xml");
  EXPECT_THAT(read_bytes(folder / "b.xml"), HasSubstr("<width>320</width><height>240</height>"));
  EXPECT_THAT(read_bytes(folder / "b.xml"), testing::ContainsRegex(R"(frame="4"[^>]*outside="1")"));
}

TEST_F(Outputs, AreAllCheckedBeforeAnyIsTouched) {
  write_bytes(folder / "old.csv", "precious");
  write_bytes(folder / "old.mp4", "precious");
  fs::create_symlink("new.mp4", folder / "link.csv");
  for (const auto& [arguments, cause] : {std::pair("--out old.csv --record no/b.mp4", "folder does not exist"),
                                         {"--out no/b.csv --record old.mp4", "folder does not exist"},
                                         {"--out old.csv --record old.mp4 --encoder none", "no video encoder"},
                                         {"--out . --record old.mp4", "is a folder"},
                                         {"--out link.csv --record new.mp4", "same file"}}) {
    expect_refusal(track(std::string("a.mp4 --box 1,1,9,9 ") + arguments), {cause});
  }
  expect_refusal(track_in_shell("\"$@\" >> old.mp4", "a.mp4 --box 1,1,9,9 --record old.mp4"), {"same file"});
  EXPECT_EQ(read_bytes(folder / "old.csv"), "precious");
  EXPECT_EQ(read_bytes(folder / "old.mp4"), "precious");
}

TEST_F(Outputs, NamedForAnotherOptionAreRefusedByTheWindowToo) {
  const Words names{"k.saccade", "b.MP4", "b.webm", "a.tsv", "a.csv", "run"};
  for (const std::string& name : names) write_bytes(folder / name, "precious");
  for (const auto& [arguments, advice] : {std::pair("--out k.saccade", "--save 'k.saccade'"),
                                          {"--out k.saccade --format csv", "--save 'k.saccade'"},
                                          {"--out b.MP4", "--record 'b.MP4'"},
                                          {"--out b.webm --format mot", "--record"},
                                          {"--out a.tsv", "--format"},
                                          {"--record k.saccade", "--save 'k.saccade'"},
                                          {"--record a.csv", "--out 'a.csv'"},
                                          {"--save b.MP4", "--record 'b.MP4'"},
                                          {"--save a.csv", "--out 'a.csv'"},
                                          {"--save run", "--save 'run.saccade'"}}) {
    const Words job = words(std::string("a.mp4 --box 1,1,9,9 ") + arguments);
    expect_refusal(track(job), {advice});
    if (has_window()) expect_refusal(run(Words{SACCADE_PROGRAM} + job, {"DISPLAY"}, folder.path()), {advice});
  }
  for (const std::string& name : names) EXPECT_EQ(read_bytes(folder / name), "precious") << name;
  EXPECT_EQ(track("a.mp4 --box 1,1,9,9 --out a.dat --format csv").status, 0);
  EXPECT_EQ(track("a.mp4 --box 1,1,9,9 --out rows").status, 0);
}

TEST_F(Outputs, OfAProjectKeepToTheRangeThatMadeIt) {
  for (const auto& [range, frames] :
       {std::pair("--start 2 --end 6", 5), {"--start 0.1s --end 0.2s", 3}, {"--start 3 --end 999", 7}}) {
    const Outcome first = track(std::string("a.mp4 --box 28,96,48,48@4 --save k.saccade ") + range);
    EXPECT_EQ(track("k.saccade --record b.mp4").out, first.out);
    EXPECT_EQ(frame_times("b.mp4").size(), frames) << range;
  }
}

TEST_F(Outputs, ThatCannotBeWrittenFailTheRun) {
  fs::create_symlink("/dev/full", folder / "full.mp4");
  for (const Outcome& outcome :
       {track("a.mp4 --box 1,1,9,9 --out /dev/full"), track("a.mp4 --box 1,1,9,9 --record full.mp4"),
        track_in_shell("\"$@\" > /dev/full", "a.mp4 --box 1,1,9,9"), track_in_shell("\"$@\" > /dev/full", "--help")}) {
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("No space left on device"));
  }
}

TEST_F(Outputs, AreCompletedWhenThePipeForTheRowsCloses) {
  const Outcome outcome = track_in_shell("set -o pipefail; \"$@\" | head -n 16", "demo --record b.mp4");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("Broken pipe"));
  EXPECT_GE(frame_times("b.mp4").size(), 5);
}

/// The parameter is the recording's name.
class CutOff : public TrackTest, public testing::WithParamInterface<std::string> {
 protected:
  CutOff() {
    write_sliding_clip(folder, "once.mp4");
    ffmpeg(folder, "-stream_loop 99 -i once.mp4 -f lavfi -i sine=d=20 -c:v copy -c:a aac long.mkv");
  }

  Outcome stopped_by(int signal) {
    Process process = start(arguments);
    EXPECT_TRUE(more_rows_come(process, 150));
    process.signal(signal);
    return process.wait();
  }

  void expect_two_seconds_lost_at_most(const Outcome& outcome) {
    const std::size_t tracked = rows_of(outcome.out).size();
    EXPECT_GT(tracked, 90);
    EXPECT_GE(frame_times(GetParam()).size() + 60, tracked);
  }

  std::string arguments = "long.mkv --box 20,96,48,48 --record " + GetParam();
};

TEST_P(CutOff, ByCtrlCKeepsEverything) {
  const Outcome outcome = stopped_by(SIGINT);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("stopped before the end"));
  EXPECT_EQ(frame_times(GetParam()).size(), rows_of(outcome.out).size());
}

TEST_P(CutOff, ByKillStillPlays) { expect_two_seconds_lost_at_most(stopped_by(SIGKILL)); }

TEST_P(CutOff, ByAFullDiskStillPlays) {
  const Outcome outcome = track_in_shell("ulimit -f 200; \"$@\"", arguments);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write '" + GetParam()));
  expect_two_seconds_lost_at_most(outcome);
}

INSTANTIATE_TEST_SUITE_P(, CutOff, testing::Values("b.mp4", "b.mkv"),
                         [](const auto& name) { return name.param.substr(2); });

}  // namespace
}  // namespace saccade::test
