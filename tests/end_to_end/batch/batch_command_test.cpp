#include <gmock/gmock.h>

#include <csignal>

#include "fixture.hpp"

namespace saccade::test {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

TEST_F(BatchCommand, MeasuresAsTrackDoesAndAgainWithAnotherRuler) {
  list("a.mp4,20,96,48,48\n");
  for (const std::string options :
       {"--ruler 0,0,100,0=2m", "--ruler 0,0,100,0=3ft", "--ruler 0,0,100,0=3ft --both-ways"}) {
    ASSERT_EQ(batch(options + " --measures").status, 0);
    EXPECT_EQ(read("out/a.csv"), saccade("track a.mp4 --box 20,96,48,48 --measures m.csv " + options).out);
    EXPECT_EQ(read("out/measures/a.csv"), read("m.csv"));
  }
}

TEST_F(BatchCommand, GivesTheRowsOfTrackAndGoesOnPastBadVideos) {
  copy_clip("monday/a.mp4");
  copy_clip("small.mp4");
  write_bytes(folder_ / "broken.mp4", "no video");
  list(
      "a.mp4,20,96,48,48,,tile\nbroken.mp4,1,1,9,9\nmonday/a.mp4,26,96,48,48,3\ngone.mp4,1,1,9,9\n"
      "./a.mp4,200,30,40,40,0.1s,ground\nsmall.mp4,900,9,9,9\n");
  const Outcome outcome = batch();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.out, ContainsRegex("broken +failed +cannot open"));
  EXPECT_THAT(outcome.out, ContainsRegex("gone +failed +cannot open"));
  EXPECT_THAT(outcome.out, ContainsRegex("small +failed +[^\n]*900"));
  EXPECT_THAT(outcome.err, ContainsRegex("2 of 5 done, . to check, 3 failed"));
  EXPECT_EQ(read("out/monday-a.csv"), saccade("track a.mp4 --box 26,96,48,48@3").out);
  EXPECT_EQ(read("out/" + folder_.path().filename().string() + "-a.csv"),
            saccade("track a.mp4 --box tile=20,96,48,48 --box ground=200,30,40,40@0.1s").out);
  EXPECT_FALSE(fs::exists(folder_ / "out/small.csv"));
}

TEST_F(BatchCommand, RedoesOnlyWhatHasChanged) {
  copy_clip("b.mp4");
  list("a.mp4,20,96,48,48\nb.mp4,20,96,48,48\n");
  ASSERT_EQ(batch().status, 0);
  const std::string whole = read("out/a.csv");
  EXPECT_THAT(batch("--jobs 1 --threads 2").err, HasSubstr("2 of 2 done (2 by an earlier run)"));

  write_bytes(folder_ / "out/a.csv", whole.substr(0, whole.rfind("\n7,") + 1));
  EXPECT_THAT(batch().err, HasSubstr("(1 by an earlier run)"));
  EXPECT_EQ(read("out/a.csv"), whole);

  list("b.mp4,21,96,48,48\na.mp4,20,96,48,48\n");
  EXPECT_THAT(batch().err, HasSubstr("(1 by an earlier run)"));
  EXPECT_THAT(read("out/b.csv"), HasSubstr(",21.00,96.00,"));

  write_sliding_clip(folder_, "b.mp4", "-frames:v 9");
  EXPECT_THAT(batch().err, HasSubstr("(1 by an earlier run)"));
  EXPECT_THAT(read("out/b.csv"), HasSubstr("\n8,"));

  std::string options;
  for (const char* another : {" --end 2", " --seed 1", " --columns angle", " --record mkv", " --style fill"}) {
    EXPECT_THAT(batch(options += another).err, HasSubstr("2 of 2 done,")) << another;
  }
}

TEST_F(BatchCommand, ResumesAfterAKillAndAfterCtrlC) {
  ffmpeg(folder_, "-stream_loop 600 -i a.mp4 -c copy long.mp4");
  list("long.mp4,20,96,48,48\n");
  for (const int signal : {SIGINT, SIGKILL}) {
    fs::remove(folder_ / "out/long.csv");
    Process process(command("batch jobs.csv --out out"), {}, folder_.path());
    ASSERT_TRUE(eventually([&] { return !read("out/long.csv").empty(); }));
    process.signal(signal);
    EXPECT_EQ(process.wait().status, signal == SIGINT ? 1 : 128 + SIGKILL);
    EXPECT_FALSE(fs::exists(folder_ / "out/.finished/long.job"));
  }
  EXPECT_THAT(batch("--end 20").err, HasSubstr("1 of 1 done,"));
  EXPECT_EQ(read("out/long.csv"), saccade("track long.mp4 --box 20,96,48,48 --end 20").out);
}

TEST_F(BatchCommand, WritesWhatTracksOtherOptionsAskFor) {
  list("a.mp4,28,96,48,48,4,tile\n");
  const Outcome outcome = batch("--both-ways --format mot --record mp4 --style blur --only tile --review --save");
  ASSERT_EQ(outcome.status, 0) << outcome.err << outcome.out;
  EXPECT_EQ(read("out/a.txt"), saccade("track a.mp4 --box tile=28,96,48,48@4 --both-ways --format mot").out);
  EXPECT_EQ(ffprobe(folder_, "-count_frames -show_entries stream=nb_read_frames out/recordings/a.mp4"), "8\n");
  EXPECT_THAT(read("out/reviews/a.csv"), HasSubstr("reason"));
  EXPECT_EQ(run({SACCADE_PROGRAM, "track", "out/a.saccade", "--format", "mot"}, {}, folder_.path()).out,
            read("out/a.txt"));
}

TEST_F(BatchCommand, ListsWhatNeedsCheckingAgainWhenItResumes) {
  list("a.mp4,28,96,48,48,4\n");
  const Outcome first = batch("--record mp4 --style blur --one-way");
  EXPECT_EQ(first.status, 0);
  EXPECT_THAT(first.out, ContainsRegex("a +check +before sharing it.*may be uncovered: 0-3"));
  const Outcome second = batch("--record mp4 --style blur --one-way");
  EXPECT_THAT(second.err, HasSubstr("(1 by an earlier run), 1 to check"));
  EXPECT_EQ(second.out, first.out);
}

TEST_F(BatchCommand, RefusesBadUsageInOneLineBeforeItWritesAnything) {
  copy_clip("jobs.mp4");
  list("a.mp4,20,96,48,48\njobs.mp4,20,96,48,48\n");
  const std::string rows = read("jobs.csv");
  for (const auto& [arguments, cause] : {std::pair{"jobs.csv", "--out FOLDER"},
                                         {"jobs.csv --out .", "it is the list of jobs"},
                                         {"none.csv --out out", "cannot read none.csv"},
                                         {"jobs.csv --out a.mp4", "cannot write to the folder"},
                                         {"jobs.csv --out out --style blur", "need --record"},
                                         {"jobs.csv --out out --record mp4 --zoom 2", "--zoom needs --style"},
                                         {"jobs.csv --out out --masks --fovea off", "needs the fovea"},
                                         {"jobs.csv --out out --marker 1,2", "unknown option '--marker'"},
                                         {"jobs.csv --out out --quad 1,1,9,1,9,9,1,9", "unknown option '--quad'"},
                                         {"jobs.csv --out out --box 1,2,3,4", "unknown option '--box'"}}) {
    const Outcome outcome = saccade(std::string("batch ") + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_THAT(outcome.err, Not(HasSubstr("\nsaccade")));
  }
  EXPECT_EQ(read("jobs.csv"), rows);
  EXPECT_FALSE(fs::exists(folder_ / "out") || fs::exists(folder_ / "a.csv"));
}

}  // namespace
}  // namespace saccade::test
