#include <atomic>

#include "fixture.hpp"
#include "io/channel.hpp"
#include "media/live/camera_feed.hpp"
#include "media/live/playlist.hpp"
#include "media/live/stream_clock.hpp"

namespace saccade::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

/// Gives a flat grey picture for each level that the test sends, and breaks off at level 0.
class ScriptedCapture final : public Capture {
 public:
  ScriptedCapture(Channel<int>& levels, int side) : levels_(levels), side_(side) {}

  CameraMode mode() const override { return {"GREY", side_, side_, 0.01}; }

  std::optional<Image> read() override {
    const int level = levels_.pop().value_or(0);
    if (level == 0) return std::nullopt;
    pixels_.assign(static_cast<std::size_t>(side_) * side_, static_cast<std::uint8_t>(level));
    return Image{side_, side_, PixelFormat::grey, {Plane{pixels_.data(), side_}}};
  }

 private:
  Channel<int>& levels_;
  int side_;
  std::vector<std::uint8_t> pixels_;
};

class LiveSources : public MediaTest {
 protected:
  LiveSources() {
    levels.push(1);
    const Connect connect = [this] {
      if (++attempts == 2) throw InputError("not yet");
      return std::make_unique<ScriptedCapture>(levels, attempts == 1 ? 16 : 24);
    };
    source = make_live_source(make_camera_feed("live", connect, {.warn = collector()}), collector());
  }
  ~LiveSources() override { levels.close(); }

  Channel<int> levels{16, WhenFull::wait};
  std::atomic<int> attempts = 0;
  std::unique_ptr<Source> source;
};

TEST_F(LiveSources, GiveASlowReaderTheNewestFrameAndCountTheRest) {
  EXPECT_EQ(source->read()->time_s, 0);
  EXPECT_FALSE(source->wait(10ms));
  for (const int level : {2, 3, 4}) levels.push(level);
  ASSERT_TRUE(eventually([&] { return source->live_status().dropped == 2; }));
  const Frame frame = source->read().value();
  EXPECT_EQ(colour_at(frame, 0, 0)[0], 4);
  EXPECT_EQ(frame.index, 1);
  EXPECT_GE(frame.time_s, 0.01);
  EXPECT_GT(source->live_status().latency_s, 0);
}

TEST_F(LiveSources, SayWhenTheyStallAndComeBackAtTheirFirstSize) {
  ASSERT_TRUE(source->read());
  EXPECT_FALSE(source->live_status().stalled);
  levels.push(0);
  ASSERT_TRUE(eventually([&] { return source->live_status().stalled; }));
  EXPECT_FALSE(source->wait(1ms));
  levels.push(7);
  const Frame frame = source->read().value();
  EXPECT_EQ(colour_at(frame, 0, 0)[0], 7);
  EXPECT_EQ(frame.image.width, 16);
  EXPECT_EQ(attempts, 3);
  EXPECT_FALSE(source->live_status().stalled);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("reconnecting"), HasSubstr("24x24"), HasSubstr("is back")));
}

TEST(StreamClocks, FollowTimestampsAndBridgeTheirJumpsByTheWallClock) {
  StreamClock clock;
  EXPECT_EQ(clock.place(500, 70), 0);
  EXPECT_EQ(clock.place(502, 70), 2) << "a burst";
  EXPECT_EQ(clock.place(503, 75), 3) << "a delay";
  EXPECT_EQ(clock.place(1, 75.5), 3.5) << "back";
  EXPECT_EQ(clock.place(2, 75.5), 4.5);
  EXPECT_EQ(clock.shift_s(), 2.5);
  EXPECT_EQ(clock.place(9000, 76), 5) << "ahead";
  EXPECT_EQ(clock.place(std::nullopt, 78), 7);
  EXPECT_EQ(clock.place(9001, 79), 8);
  clock.forget_stamps();
  EXPECT_EQ(clock.place(9002, 83), 12);
  EXPECT_GT(clock.place(9002, 83), 12);
}

TEST(Pacers, PlayABurstAtItsOwnSpeedAndCatchUpAtTwiceThat) {
  Pacer pacer;
  EXPECT_EQ(pacer.delay_s(0, 70), 0);
  EXPECT_EQ(pacer.delay_s(1, 70), 1);
  EXPECT_EQ(pacer.delay_s(2, 73), 0) << "a second late";
  EXPECT_EQ(pacer.delay_s(3, 73), 0.5);
  EXPECT_EQ(pacer.delay_s(4, 73.5), 0.5);
  EXPECT_EQ(pacer.delay_s(5, 74), 1);
}

using CameraNames = MediaTest;

TEST_F(CameraNames, AreFollowedThroughLinks) {
  namespace fs = std::filesystem;
  fs::create_directory(folder / "by-id");
  fs::create_symlink("/dev/../dev/video63", folder / "door");
  fs::create_symlink("../door", folder / "by-id/usb-Maker-video-index0");
  fs::create_symlink("loop", folder / "loop");
  EXPECT_EQ(camera_number(folder / "by-id/usb-Maker-video-index0"), 63);
  EXPECT_EQ(camera_number(folder / "loop"), std::nullopt);
  EXPECT_EQ(camera_number("/dev/stdin"), std::nullopt);
  EXPECT_THAT([] { return camera_number("/dev/v4l/by-id/unplugged"); }, throws_input_error("no such camera"));
}

TEST(CameraModes, AreMjpgOnlyWhereThatIsFaster) {
  const std::vector<CameraMode> modes{{"YUYV", 640, 480, 30},  {"YUYV", 1920, 1080, 5},  {"MJPG", 640, 480, 30},
                                      {"MJPG", 1280, 720, 60}, {"MJPG", 1920, 1080, 30}, {"MJPG", 3840, 2160, 30},
                                      {"H264", 1920, 1080, 60}};
  const auto chosen = [&](const CameraMode& wish) {
    const CameraMode mode = choose_mode(modes, wish);
    return std::tuple(mode.format, mode.width, mode.fps);
  };
  EXPECT_EQ(chosen({}), std::tuple("MJPG", 1920, 30));
  EXPECT_EQ(chosen({"", 640, 480, 0}), std::tuple("YUYV", 640, 30));
  EXPECT_EQ(chosen({"", 0, 0, 60}), std::tuple("MJPG", 1280, 60));
  EXPECT_EQ(chosen({"", 1920, 1080, 5}), std::tuple("YUYV", 1920, 5));
  EXPECT_EQ(choose_mode({}, {"", 800, 600, 0}).width, 800);
}

TEST(Passwords, AreMaskedInEveryFormOfUrl) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"rtsp://me:secret@cam.invalid:554/a", "rtsp://me:***@cam.invalid:554/a"},
      {"rtsp://me@home:s@e/c r:et@cam.invalid/a", "rtsp://me@home:***@cam.invalid/a"},
      {"http://cam.invalid/a?user=me&PWD=secret&b=1", "http://cam.invalid/a?user=me&PWD=***&b=1"},
      {"cannot open 'http://me:se cret@cam.invalid/?token=t': no",
       "cannot open 'http://me:***@cam.invalid/?token=***': no"},
      {"from a://b:c@d to e://f:g@h", "from a://b:***@d to e://f:***@h"},
      {"http://me@cam.invalid:80/a", "http://me@cam.invalid:80/a"},
      {"take 1: me@home.mp4", "take 1: me@home.mp4"}};
  for (const auto& [text, masked] : cases) {
    EXPECT_EQ(without_password(text), masked);
    EXPECT_EQ(without_password(masked), masked);
  }
}

}  // namespace
}  // namespace saccade::test
