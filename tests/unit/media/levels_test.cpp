#include <fmt/format.h>
#include <sys/stat.h>

#include "fixture.hpp"

namespace saccade::test {
namespace {

class DeepLevels : public MediaTest {
 protected:
  /// 40 frames of 64x32, whose 16-bit level is an expression of X, Y and N.
  void write_clip(std::string level, const std::string& rest) {
    for (std::size_t at = 0; (at = level.find(',', at)) != std::string::npos; at += 2) level.insert(at, "\\");
    ffmpeg(folder, "-f lavfi -i nullsrc=s=64x32,format=gray16le,geq=lum=" + level + " -frames:v 40 " + rest);
  }

  static int grey_at(const Frame& frame, int x, int y = 20) { return colour_at(frame, x, y)[1]; }
  static int contrast(const Frame& frame) { return grey_at(frame, 60) - grey_at(frame, 3); }
};

TEST_F(DeepLevels, ThatAreFewAreSpreadOutInEveryFormat) {
  for (const std::string format : {"gray16le", "gray12le", "gray10le", "yuv420p16le", "yuv444p10le", "gbrp14le"}) {
    write_clip("8000+64*X", "-c:v ffv1 -pix_fmt " + format + " a.mkv");
    const Frame frame = frames_of("a.mkv").at(0);
    EXPECT_NEAR(contrast(frame), 195, 8) << format;
    EXPECT_NEAR(grey_at(frame, 32), 126, 4) << format;
  }
}

TEST_F(DeepLevels, AreSpreadDespiteHotPixelsBordersAndSmallLights) {
  for (const std::string blemish :
       {"eq(X,9)*eq(Y,9)*20000", "lt(Y,4)*-(30000+4*X)", "lt(Y,4)*(35535-4*X)", "lt(X,3)*lt(Y,3)*20000"}) {
    write_clip("30000+4*X+" + blemish, "-c:v ffv1 a.mkv");
    EXPECT_GT(contrast(frames_of("a.mkv").at(0)), 60) << blemish;
  }
}

TEST_F(DeepLevels, AreMappedAlikeOnEveryFrameHoweverItIsReached) {
  std::filesystem::create_directory(folder / "images");
  for (const auto& [name, output] : {std::pair("a.mkv", "-c:v ffv1 -g 1 a.mkv"), {"images", "images/%d.png"}}) {
    // It starts with the shutter closed, and then warms up.
    write_clip("gt(N,0)*(2000+10*X+20*N)", output);
    const std::vector<Frame> played = frames_of(name);
    EXPECT_GT(contrast(played.at(1)), 70) << name;
    EXPECT_GT(contrast(played.at(39)), 70) << name;
    EXPECT_EQ(grey_at(played[5], 50), grey_at(played[25], 10)) << name;
    const auto source = open(name);
    for (const int index : {33, 2}) {
      source->seek(index);
      EXPECT_TRUE(bytes_of(source->read().value()) == bytes_of(played[index])) << name << index;
    }
  }
}

TEST_F(DeepLevels, OfAPipeFollowTheScene) {
  write_clip("1000+5*X+gte(N,20)*9000", "-c:v ffv1 a.mkv");
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  const Process feeder({"cp", folder / "a.mkv", folder / "pipe"});
  const std::vector<Frame> frames = frames_of("pipe");
  for (const int index : {0, 19, 20, 39}) EXPECT_NEAR(contrast(frames.at(index)), 195, 8) << index;
}

TEST_F(DeepLevels, OfAFilmThatFadesInAreLeftAlone) {
  write_clip("1000+X*(20+20*N)", "-c:v ffv1 -g 1 -pix_fmt yuv420p10le a.mkv");
  EXPECT_NEAR(contrast(frames_of("a.mkv").at(0)), 57 * 20 / 257.0, 2);
}

}  // namespace
}  // namespace saccade::test
