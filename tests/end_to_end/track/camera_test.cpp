#include <fmt/format.h>

#include <csignal>
#include <cstdlib>
#include <tuple>

#include "fixture.hpp"

namespace saccade::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// The program talks to the device in fake_camera/, which shows the first frame of the SlidingClip.
class Webcam : public TrackTest {
 protected:
  Webcam() {
    write_sliding_clip(folder, "YUYV-320", "-frames:v 1 -pix_fmt yuyv422 -c:v rawvideo -f rawvideo");
    write_sliding_clip(folder, "MJPG-640", "-frames:v 1 -vf pad=640:480 -c:v mjpeg -q:v 2 -f mjpeg");
    const char* sanitizer = std::getenv("ASAN_OPTIONS");
    environment = {"LD_PRELOAD=" SACCADE_FAKE_CAMERA, "FAKE_CAMERA=" + folder.path().string(),
                   std::string("ASAN_OPTIONS=verify_asan_link_order=0:") + (sanitizer != nullptr ? sanitizer : "")};
  }

  [[nodiscard]] std::string info() const { return run({SACCADE_PROGRAM, "info"}, environment).out; }
};

TEST_F(Webcam, IsListedByNameWithItsModes) {
  const std::string listing = info();
  EXPECT_THAT(listing, HasSubstr("camera:0  Emulated Webcam\n"));
  EXPECT_THAT(listing, HasSubstr("MJPG  320x240@30 640x480@30\n"));
  EXPECT_THAT(listing, HasSubstr("YUYV  320x240@30 640x480@10\n"));
}

TEST_F(Webcam, IsTrackedInTheFasterFormatAndSaysWhichItGot) {
  for (const auto& [size, mode] :
       {std::pair("", "640x480 MJPG at 30 fps"), {"--camera-size 320x240", "320x240 YUYV at 30 fps"}}) {
    const Outcome outcome = track(std::string("camera:0 --box 20,96,48,48 --end 9 ") + size);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr(mode));
    EXPECT_THAT(outcome.err, testing::ContainsRegex("[0-9]+ dropped, latency [0-9]+ ms"));
    const std::vector<CsvRow> rows = rows_of(outcome.out);
    ASSERT_EQ(rows.size(), 10);
    EXPECT_EQ(rows[9].state, "tracking");
    EXPECT_NEAR(rows[9].box.x, 20, 1);
    EXPECT_THAT(outcome.err, Not(HasSubstr("warning")));
  }
}

TEST_F(Webcam, ThatTakesARangeOfSizesIsAskedForTheNearestTo1080p) {
  for (const auto& [range, height] : {std::pair("continuous", "1080"), {"stepwise", "1072"}}) {
    write_bytes(folder / range, "");
    const std::string size = std::string("1920x") + height;
    write_sliding_clip(folder, "MJPG-1920", std::string("-frames:v 1 -c:v mjpeg -f mjpeg -vf pad=1920:") + height);
    EXPECT_THAT(info(), HasSubstr("MJPG  640x480@30 1280x720@30 " + size + "@30 2592x1952@15\n"));
    EXPECT_THAT(track("camera:0 --box 20,96,48,48 --end 1").err, HasSubstr(size + " MJPG at 30 fps"));
  }
  EXPECT_THAT(track("camera:0 --box 20,96,48,48 --end 1 --camera-size 320x240").err,
              HasSubstr("320x240 YUYV at 30 fps"));
}

TEST_F(Webcam, KeepsItsColoursInEveryLayoutWithPaddedRows) {
  const std::string to_rgb = " -frames:v 1 -pix_fmt rgb24 -f rawvideo -";
  const std::string shown = ffmpeg(folder, "-i sliding.y4m" + to_rgb);
  for (const auto& [code, layout, pitch] : {std::tuple("UYVY", "uyvy422", 704),
                                            {"NV12", "nv12", 352},
                                            {"YV12", "yuv420p,swapuv", 352},
                                            {"RGB3", "rgb24", 1056}}) {
    SCOPED_TRACE(code);
    write_bytes(folder / "format", fmt::format("{} {}", code, pitch));
    std::filesystem::remove(folder / "YUYV-320");
    write_sliding_clip(folder, "YUYV-320",
                       fmt::format("-frames:v 1 -vf pad=352:240,format={} -c:v rawvideo -f rawvideo", layout));
    const std::string name = std::string(code) + ".mkv";
    const Outcome outcome =
        track("camera:0 --camera-size 320x240 --box 20,96,48,48 --end 1 --style clean --record " + name);
    EXPECT_THAT(outcome.err, HasSubstr(std::string("320x240 ") + code));
    const std::string recorded = ffmpeg(folder, fmt::format("-i {}{}", name, to_rgb));
    ASSERT_EQ(recorded.size(), shown.size());
    double error = 0;
    for (std::size_t i = 0; i < shown.size(); ++i)
      error += std::abs(static_cast<std::uint8_t>(recorded[i]) - static_cast<std::uint8_t>(shown[i]));
    EXPECT_LT(error / static_cast<double>(shown.size()), 1.5);
  }
}

TEST_F(Webcam, ThatSendsTornPicturesIsNotReconnected) {
  write_bytes(folder / "torn", "");
  for (const std::string size : {"640x480", "320x240"}) {
    const Outcome outcome = track("camera:0 --box 20,96,48,48 --end 2 --camera-size " + size);
    const std::vector<CsvRow> rows = rows_of(outcome.out);
    ASSERT_EQ(rows.size(), 3);
    EXPECT_EQ(rows[2].state, "tracking");
    EXPECT_THAT(outcome.err, Not(HasSubstr("reconnecting")));
  }
}

TEST_F(Webcam, IsReachedThroughALink) {
  std::filesystem::create_symlink("/dev/video0", folder / "door");
  const Outcome outcome = track("door --box 20,96,48,48 --end 1");
  EXPECT_EQ(rows_of(outcome.out).size(), 2);
  EXPECT_THAT(outcome.err, HasSubstr("'camera:0' gives 640x480"));
}

TEST_F(Webcam, ThatIsBusyOrForbiddenGetsAdvice) {
  for (const auto& [condition, advice] :
       {std::pair("busy", "another program is using it"), {"forbidden", "usermod -aG video"}}) {
    write_bytes(folder / condition, "");
    expect_refusal(track("camera:0 --box 1,1,9,9"), {"camera:0", advice});
    EXPECT_THAT(info(), HasSubstr(advice));
  }
}

TEST_F(Webcam, ReconnectsAfterBeingUnpluggedAndIsRecordedByTheWallClock) {
  Process process = start("camera:0 --camera-size 320x240 --box 20,96,48,48 --record b.mp4");
  ASSERT_TRUE(more_rows_come(process, 5));
  write_bytes(folder / "unplugged", "");
  ASSERT_TRUE(comes_to_say(process, "reconnecting"));
  std::filesystem::remove(folder / "unplugged");
  ASSERT_TRUE(comes_to_say(process, "is back"));
  ASSERT_TRUE(more_rows_come(process, 5));
  process.signal(SIGINT);
  const Outcome outcome = process.wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;

  const std::vector<CsvRow> rows = rows_of(outcome.out);
  const std::vector<double> recorded = frame_times("b.mp4");
  ASSERT_FALSE(recorded.empty());
  EXPECT_NEAR(recorded.back() - recorded.front(), rows.back().time_s, 0.1);
  EXPECT_GT(rows.back().time_s, static_cast<double>(rows.size()) / 30 + 0.15) << "the gap counts";
}

}  // namespace
}  // namespace saccade::test
