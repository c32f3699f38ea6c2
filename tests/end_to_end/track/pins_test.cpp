#include "fixture.hpp"
#include "formats/project/project.hpp"

namespace saccade::test {
namespace {

class PinFlags : public TrackTest {
 protected:
  PinFlags() { write_sliding_clip(folder, "a.mp4", "-frames:v 6"); }

  /// Of one pixel of b.mkv's last frame.
  int luma_at(int x, int y) {
    const std::string frames = ffmpeg(folder, "-i b.mkv -f rawvideo -pix_fmt gray -");
    return static_cast<std::uint8_t>(frames.at((5 * SlidingClip::height + y) * SlidingClip::width + x));
  }

  const std::string quad = "a.mp4 --quad 20,96,68,96,68,144,20,144 ";
  const std::string recorded = " --record b.mkv --encoder ffv1";
};

TEST_F(PinFlags, LightWithoutAQuadGetsAWarning) {
  const std::string pin = "--style pin --image a.mp4 --with-light --save p.saccade";
  EXPECT_THAT(track("a.mp4 --marker 44,120 " + pin).err, testing::HasSubstr("--with-light has no effect"));
  EXPECT_THAT(track(quad + pin).err, testing::Not(testing::HasSubstr("no effect")));
}

TEST_F(PinFlags, AreKeptInAProject) {
  ASSERT_EQ(track(quad + "--style pin --image a.mp4 --pin-offset -0.5,2 --pin-size 1.5 --shutter 0.25 --with-light "
                         "--on-top --label E=mc² --save p.saccade")
                .status,
            0);
  const Effect pin = project::load(folder / "p.saccade").document.styling.effect;
  EXPECT_EQ(pin.pin, (Pinning{-0.5F, 2, 1.5F, 0.25F, true, true}));
  EXPECT_EQ(pin.label, "E=mc²");
  ASSERT_EQ(track(quad + "--no-box --no-trail --save p.saccade").status, 0);
  EXPECT_EQ(project::load(folder / "p.saccade").document.styling.effect,
            (Effect{.with_box = false, .with_trail = false}));
}

TEST_F(PinFlags, ThatDoNotFitAreRefused) {
  const std::string pin = quad + "--style pin --image a.mp4" + recorded;
  expect_refusal(track(pin + " --pin-offset 1"), {"--pin-offset", "two numbers"});
  expect_refusal(track(pin + " --pin-size 0"), {"--pin-size", "0.05 to 20"});
  expect_refusal(track(pin + " --no-confidence"), {"--no-confidence needs --style boxes"});
  expect_refusal(track(pin + " --label " + std::string(257, 'a')), {"--label", "256 bytes"});
}

TEST_F(PinFlags, APinnedVideoPlaysOnTheQuadAndIsNoOutput) {
  ffmpeg(folder, "-f lavfi -i color=white:s=64x48:d=1 -c:v ffv1 white.mkv");
  const std::string before = read_bytes(folder / "white.mkv"), pin = quad + "--style pin --image white.mkv";
  expect_refusal(track(pin + " --record white.mkv"), {"white.mkv", "the run reads it"});
  EXPECT_EQ(read_bytes(folder / "white.mkv"), before);
  ASSERT_EQ(track(pin + recorded).status, 0);
  EXPECT_GT(luma_at(54, 120), 250);
}

TEST_F(PinFlags, AQuadIsCutOutWithoutAModel) {
  const Outcome outcome = track(quad + "--style cutout --colour ffffff --fovea off" + recorded);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_GT(luma_at(200, 120), 250);
}

TEST_F(PinFlags, BetweenIsDrawnOnAFileAndOnAPipeUnlessNothingIs) {
  const std::string between = " --box a=200,20,40,40 --box b=200,180,40,40 --between a,b --style clean" + recorded;
  const auto has_limb = [&] { return std::ranges::max({luma_at(218, 80), luma_at(220, 80), luma_at(222, 80)}) > 240; };
  ASSERT_EQ(track("a.mp4" + between).status, 0);
  EXPECT_TRUE(has_limb());
  ASSERT_EQ(track("a.mp4 --draw none" + between).status, 0);
  EXPECT_FALSE(has_limb());
  ffmpeg(folder, "-i a.mp4 -c copy a.ts");
  ASSERT_EQ(track_in_shell("cat a.ts | \"$@\"", "-" + between).status, 0);
  EXPECT_TRUE(has_limb());
}

}  // namespace
}  // namespace saccade::test
