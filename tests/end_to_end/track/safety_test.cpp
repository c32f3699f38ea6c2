#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>

#include "fixture.hpp"
#include "io/descriptor.hpp"

namespace saccade::test {
namespace {

namespace fs = std::filesystem;
using testing::EndsWith;
using testing::HasSubstr;

class Safety : public TrackTest {
 protected:
  Safety() { write_sliding_clip(folder, "a.mp4", "-frames:v 12"); }

  /// Starts a run whose rows go to a pipe too small for those of its first frames, and waits until some have come. It
  /// cannot end before drain().
  void hold(const std::string& arguments) {
    const std::string pipe = folder / "rows";
    fs::remove(pipe);
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    reader = Descriptor(open(pipe.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    ASSERT_GT(fcntl(reader.get(), F_SETPIPE_SZ, 4096), 0);
    Words all = command(words(arguments + " --particles 256 --out rows"));
    for (int i = 0; i < 20; ++i) all = all + Words{"--box", std::string(200, 'n') + "=20,96,48,48"};
    held.emplace(all, environment, folder.path());
    ASSERT_TRUE(eventually([&] {
      int bytes = 0;
      return ioctl(reader.get(), FIONREAD, &bytes) == 0 && bytes > 0;
    }));
  }

  Outcome drain() {
    fcntl(reader.get(), F_SETFL, 0);
    std::string rows, block(4096, 0);
    while (const ssize_t count = std::max<ssize_t>(read(reader.get(), block.data(), block.size()), 0))
      rows.append(block, 0, count);
    Outcome outcome = held->wait();
    outcome.out = rows;
    return outcome;
  }

  void edit_project(const std::string& old_text, const std::string& new_text) {
    std::string text = read_bytes(folder / "k.saccade");
    write_bytes(folder / "k.saccade", text.replace(text.find(old_text), old_text.size(), new_text));
  }

  void write_earlier(const Words& names) {
    for (const std::string& name : names) write_bytes(folder / name, "precious");
  }

  void expect_earlier(const Words& names) {
    for (const std::string& name : names) EXPECT_EQ(read_bytes(folder / name), "precious") << name;
  }

  Descriptor reader;
  std::optional<Process> held;
};

TEST_F(Safety, ARefusedReplayKeepsEveryKindOfOutput) {
  track("a.mp4 --box 20,96,48,48 --end 1 --save k.saccade");
  edit_project("[20, 96", "[900, 900");
  for (const std::string tracks : {"old.csv", "old.xml", "old.otb"}) {
    write_earlier({tracks, "old.mp4", "old.saccade"});
    expect_refusal(track("k.saccade --record old.mp4 --save old.saccade --out " + tracks), {"command 2 fails"});
    expect_earlier({tracks, "old.mp4", "old.saccade"});
  }
}

TEST_F(Safety, AStoppedOrKilledReplayKeepsThem) {
  track("demo --end 1 --box 0,0,9,9 --save k.saccade");
  edit_project("\"to\": 1,", "\"to\": 899,");
  edit_project("\"out\": 1}", "\"out\": 899}");
  edit_project("\"backend\": \"", "\"backend\": \"auto\", \"was\": \"");  // For a warning, once it has started.
  write_earlier({"old.csv", "old.mp4"});
  const auto file_count = [&] { return std::distance(fs::directory_iterator(folder.path()), {}); };
  const auto files = file_count();
  for (const int signal : {SIGINT, SIGKILL}) {
    Process process = start("k.saccade --backend cpu --out old.csv --record old.mp4");
    ASSERT_TRUE(comes_to_say(process, "other backend"));
    process.signal(signal);
    EXPECT_NE(process.wait().status, 0);
    expect_earlier({"old.csv", "old.mp4"});
  }
  EXPECT_EQ(file_count(), files);
}

TEST_F(Safety, ARunThatNeverHasARowKeepsThem) {
  ffmpeg(folder, "-i a.mp4 -c copy a.ts");
  write_earlier({"old.csv", "old.mkv", "old.saccade"});
  const Outcome outcome =
      track_in_shell("cat a.ts | \"$@\"", "- --box 1,1,9,9@50 --out old.csv --record old.mkv --save old.saccade");
  EXPECT_EQ(outcome.status, 2) << outcome.err;
  expect_earlier({"old.csv", "old.mkv", "old.saccade"});
}

TEST_F(Safety, ASecondRunIsRefusedUntilTheFirstHasEnded) {
  hold("a.mp4 --record b.mp4 --save k.saccade");
  fs::create_symlink("k.saccade", folder / "link.csv");
  write_earlier({"old.csv"});
  for (const std::string output : {"--out old.csv --record ./b.mp4", "--save k.saccade", "--out link.csv"}) {
    expect_refusal(track("a.mp4 --box 1,1,9,9 " + output), {"another run is writing it"});
  }
  expect_earlier({"old.csv"});
  held->signal(SIGKILL);
  EXPECT_THAT(drain().out, EndsWith("n\n")) << "a kill cuts no row";
  EXPECT_EQ(track("a.mp4 --box 1,1,9,9 --record b.mp4 --save k.saccade").status, 0);
}

TEST_F(Safety, AFullDiskLeavesWholeRows) {
  for (const char* output : {"--out full", "> full"}) {
    const Outcome outcome =
        track_in_shell(std::string("ulimit -f 1; \"$@\" ") + output, "a.mp4 --box 20,96,48,48 --box ball=20,96,48,48");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(read_bytes(folder / "full"), EndsWith(",ball\n"));
  }
}

TEST_F(Safety, EveryHangUpIsARequestToStop) {
  hold("a.mp4 --save k.saccade");
  for (int i = 0; i < 200; ++i) held->signal(SIGHUP);
  EXPECT_EQ(drain().status, 1);
  EXPECT_THAT(read_bytes(folder / "k.saccade"), HasSubstr("\"tracking\"]"));
}

TEST_F(Safety, AProjectDoesNotClaimASourceThatWasSwapped) {
  write_sliding_clip(folder, "other.mp4", "-frames:v 12 -vf hflip");
  hold("a.mp4 --end 1 --save k.saccade");
  fs::rename(folder / "a.mp4", folder / "first.mp4");
  fs::rename(folder / "other.mp4", folder / "a.mp4");
  EXPECT_THAT(drain().err, HasSubstr("a.mp4 has changed since it was opened"));
  expect_refusal(track("k.saccade"), {"has changed"});
  fs::rename(folder / "first.mp4", folder / "a.mp4");
  EXPECT_EQ(track("k.saccade").status, 0);
}

TEST_F(Safety, NorImagesThatWereSwappedForOthersOfTheSameSize) {
  fs::create_directory(folder / "frames");
  ffmpeg(folder, "-i a.mp4 -frames:v 2 frames/%d.bmp");
  fs::last_write_time(folder / "frames/1.bmp", fs::file_time_type::clock::now() - std::chrono::hours(1));
  hold("frames --save k.saccade");
  write_bytes(folder / "frames/1.bmp", read_bytes(folder / "frames/2.bmp"));
  drain();
  expect_refusal(track("k.saccade"), {"has changed"});
}

TEST_F(Safety, NamesThatAreNotUtf8Replay) {
  fs::create_directory(folder / "\xE9t\xE9");
  write_bytes(folder / "\xE9t\xE9/caf\xE8.mp4", "another");
  fs::rename(folder / "a.mp4", folder / "\xE9t\xE9/caf\xE9.mp4");
  const Outcome first = track("\xE9t\xE9/caf\xE9.mp4 --box \xE9\xE8=20,96,48,48 --save k.saccade");
  EXPECT_EQ(rows_of(first.out).size(), 12);
  EXPECT_EQ(track("k.saccade").out, first.out);
}

TEST_F(Safety, NoEscapeInANameReachesTheTerminal) {
  const std::string clip = "clips/a\033]0;b\007\r\u009Bc";
  write_bytes(folder / (clip + "/groundtruth.txt"), "20,96,48,48\n22,96,48,48\n");
  fs::rename(write_sliding_clip(folder, "b.mp4", "-frames:v 2"), folder / (clip + "/video.mp4"));
  const Outcome outcome = run({SACCADE_PROGRAM, "eval", "clips"}, {}, folder.path());
  EXPECT_THAT(outcome.out, HasSubstr("a\uFFFD]0;b\uFFFD \uFFFDc"));
}

TEST_F(Safety, AReaderThatLeavesIsNoError) {
  // The pipe's reader has ended before the program starts.
  for (const char* arguments : {"--help", "a.mp4 --box 1,1,9,9 --backend cpu"}) {
    EXPECT_EQ(track_in_shell("exec > >(true); wait $!; \"$@\"", arguments).err, "");
  }
}

TEST_F(Safety, TheFramesToCheckAreCountedInTheRecording) {
  EXPECT_THAT(track("a.mp4 --start 5 --box 36,96,48,48@8 --one-way --style blur --record b.mp4").err,
              HasSubstr("0-2 of the recording (5-7 of the source)"));
}

TEST_F(Safety, AnEmptyNameIsRefused) {
  for (const std::string option : {"--masks", "--out", "--record", "--save", "--model"}) {
    expect_refusal(track({"a.mp4", "--box", "1,1,9,9", option, ""}), {option, "empty"});
  }
}

TEST_F(Safety, NothingIsRecordedFromASourceThatWasOverwritten) {
  write_sliding_clip(folder, "other.mp4", "-frames:v 12 -vf hflip");
  write_earlier({"b.mp4"});
  hold("a.mp4 --style fill --record b.mp4");
  write_bytes(folder / "a.mp4", read_bytes(folder / "other.mp4"));
  const Outcome outcome = drain();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("a.mp4 has changed since it was opened"));
  expect_earlier({"b.mp4"});
}

TEST_F(Safety, ASourceMayGrowWhileItIsRecorded) {
  hold("a.mp4 --record b.mp4");
  std::ofstream(folder / "a.mp4", std::ios::app) << std::string(8, 0);
  EXPECT_EQ(drain().status, 0);
}

TEST_F(Safety, AStopKeepsWhatWasTrackedBothWaysBesideEarlierFiles) {
  write_earlier({"b.mp4", "k.saccade"});
  hold("a.mp4 --style fill --record b.mp4 --save k.saccade");
  held->signal(SIGINT);
  const Outcome outcome = drain();
  EXPECT_THAT(outcome.err, HasSubstr("what was tracked is in 'k-stopped-1.saccade'"));
  EXPECT_THAT(outcome.err, HasSubstr("the rows so far are kept, but no video is made"));
  expect_earlier({"b.mp4", "k.saccade"});
  EXPECT_EQ(rows_of(outcome.out).size(), 20 * 12);
  EXPECT_EQ(track("k-stopped-1.saccade").out, outcome.out);
}

TEST_F(Safety, AStopDoesNotWaitForAReaderThatHasStalled) {
  hold("a.mp4 --save k.saccade");
  held->signal(SIGINT);
  EXPECT_EQ(held->wait().status, 1);
  EXPECT_THAT(read_bytes(folder / "k.saccade"), HasSubstr("\"keyframes\": [0]"));
}

TEST_F(Safety, AShortageOfMemoryIsNotCalledDamage) {
  if (track_in_shell("ulimit -v 900000; \"$@\"", "--help").status != 0)
    GTEST_SKIP() << "this build cannot start under the limit";
  ffmpeg(folder, "-stream_loop 8 -i a.mp4 -vf scale=3840:2160:flags=neighbor -preset ultrafast big.mp4");
  const Outcome outcome = track_in_shell("ulimit -v 900000; \"$@\"",
                                         "big.mp4 --box 240,864,576,432 --backend cpu --threads 1 --style follow "
                                         "--size 180x320 --smoothing 3 --record b.mp4");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("damaged")));
}

TEST_F(Safety, AStoppedRunsProjectHasTheTargetsThatItDidNotReach) {
  hold("a.mp4 --box late=42,96,48,48@11 --save k.saccade");
  held->signal(SIGINT);
  drain();
  EXPECT_THAT(read_bytes(folder / "k.saccade"), HasSubstr("\"name\": \"late\", \"keyframes\": [11]"));
}

TEST_F(Safety, ARecordingThatFailsCostsNoTracking) {
  write_sliding_clip(folder, "long.mp4", "-vf noise=alls=20:allf=t");
  const Outcome outcome = track_in_shell("ulimit -f 100; \"$@\"",
                                         "long.mp4 --box 20,96,48,48 --style fill --record b.mp4 --save k.saccade");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(rows_of(outcome.out).size(), SlidingClip::frames);
  EXPECT_EQ(track("k.saccade").out, outcome.out);
}

TEST_F(Safety, AVideoThatTheSourceListsIsNoOutput) {
  write_bytes(folder / "l.ffconcat", "ffconcat version 1.0\nfile 'a.mp4'\n");
  expect_refusal(track("l.ffconcat --box 20,96,48,48 --record a.mp4"), {"the source lists it"});
}

}  // namespace
}  // namespace saccade::test
