#include <fmt/format.h>

#include "fixture.hpp"
#include "media/recorder.hpp"

namespace saccade::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

constexpr const char* hlg = "arib-std-b67";
constexpr const char* pq = "smpte2084";
constexpr const char* ramp = "lum=64+3*X+mod(Y\\,4):cb=512:cr=512";
constexpr const char* lossless = "crf=-1:qp=0";

class Hdr : public MediaTest {
 protected:
  void write_clip(const std::string& transfer, const std::string& samples,
                  const std::string& rest = "-c:v ffv1 in.mkv") {
    ffmpeg(folder,
           fmt::format("-f lavfi -i nullsrc=s=256x96,format=yuv420p10le,geq={0},setparams=range=tv:color_trc={1}:"
                       "color_primaries=bt2020:colorspace=bt2020nc -color_trc {1} -color_primaries bt2020 "
                       "-colorspace bt2020nc -frames:v 1 {2}",
                       samples, transfer, rest));
  }

  void record(RecordOptions options, const std::string& from = "in.mkv") {
    const auto source = open(from);
    if (options.path.empty()) options.path = folder / "out.mp4";
    options.warn = collector();
    Recorder recorder(options, source->info());
    recorder.write(source->read().value(), std::array{Observation{.geometry = Box{100, 40, 32, 32}, .name = "a"}});
    recorder.finish();
  }

  std::string samples_of(const std::string& name) { return ffmpeg(folder, "-i " + name + " -f rawvideo -"); }

  static int luma_at(const std::string& samples, int x, int y) {
    const std::size_t at = 2 * static_cast<std::size_t>(y * 256 + x);
    return static_cast<std::uint8_t>(samples.at(at)) | samples.at(at + 1) << 8;
  }

  std::string styling_of(const std::string& name) {
    return ffprobe(folder, "-show_entries stream=pix_fmt,color_space,color_transfer,color_primaries " + name);
  }
};

// The signals for a grey card of 26 cd/m2 and for paper white are those of ITU-R BT.2408.
TEST_F(Hdr, IsShownWithNaturalGreysAndRoomForHighlights) {
  for (const auto& [transfer, card, paper] : {std::tuple(hlg, 0.38, 0.75), {pq, 0.38, 0.58}}) {
    write_clip(transfer, "lum=64+876*X/255:cb=512:cr=512");
    const Frame frame = frames_of("in.mkv").at(0);
    const auto grey_at = [&](double signal) { return colour_at(frame, std::lround(255 * signal), 9)[1]; };
    EXPECT_EQ(grey_at(0), 0);
    EXPECT_NEAR(grey_at(card), 255 * std::pow(26 / 203.0, 1 / 2.4), 3) << transfer;
    EXPECT_NEAR(grey_at(paper), 226, 3) << transfer;
    EXPECT_GT(grey_at(paper + 0.15), grey_at(paper) + 10) << transfer;
    EXPECT_GE(grey_at(1), 248) << transfer;
  }
}

// 150, 70, 40 in BT.709 with a gamma of 2.4, whose white is 203 cd/m2.
TEST_F(Hdr, IsShownInItsTrueColours) {
  for (const auto& [transfer, samples] : {std::pair(hlg, "lum=340:cb=433:cr=609"), {pq, "lum=360:cb=461:cr=560"}}) {
    write_clip(transfer, samples);
    EXPECT_THAT(colour_at(frames_of("in.mkv").at(0), 9, 9), Pointwise(DoubleNear(3), std::array{150, 70, 40}));
  }
}

TEST_F(Hdr, IsRecordedWithAllItsBitsAndTags) {
  for (const std::string transfer : {hlg, pq}) {
    write_clip(transfer, ramp);
    record({.path = {}, .styling = usual_styling(RecordStyle::clean), .encoder_options = lossless});
    EXPECT_EQ(styling_of("out.mp4"), "yuv420p10le\nbt2020nc\n" + transfer + "\nbt2020\n");
    EXPECT_TRUE(samples_of("out.mp4") == samples_of("in.mkv"));
  }
}

TEST_F(Hdr, IsPaintedOnInTenBits) {
  write_clip(pq, ramp);
  const std::string plain = samples_of("in.mkv");
  const auto painted = [&](RecordStyle style) {
    record({.path = {}, .styling = usual_styling(style), .encoder_options = lossless});
    return samples_of("out.mp4");
  };
  for (const RecordStyle style : {RecordStyle::blur, RecordStyle::pixelate}) {
    const std::string covered = painted(style);
    EXPECT_NEAR(luma_at(covered, 116, 52), luma_at(covered, 116, 55), 1);
    EXPECT_NEAR(luma_at(covered, 116, 52), luma_at(plain, 116, 52), 15);
    EXPECT_EQ(luma_at(covered, 20, 55), luma_at(plain, 20, 55));
  }
  const int line = luma_at(painted(RecordStyle::boxes), 116, 72);
  EXPECT_GT(line, luma_at(plain, 116, 72) + 20);
  EXPECT_LT(line, 64 + 876 * 0.58) << "no brighter than paper";
  EXPECT_NEAR(luma_at(painted(RecordStyle::follow), 27, 0), luma_at(plain, 116, 0), 2) << "the crop's middle";
}

TEST_F(Hdr, FromAPhoneHeldUprightIsTurnedAndKeepsItsMasteringData) {
  write_clip(pq, ramp,
             "-c:v libx265 -preset ultrafast -x265-params log-level=none:max-cll=900,300:"
             "master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50) in.mp4");
  std::string turned = read_bytes(folder / "in.mp4");
  const std::size_t matrix = turned.find("tkhd") + 44;
  turned[matrix + 1] = turned[matrix + 17] = 0;
  turned[matrix + 5] = 1;
  turned[matrix + 12] = turned[matrix + 13] = '\xFF';
  write_bytes(folder / "in.mp4", turned);
  record({.path = folder / "out.mkv", .styling = usual_styling(RecordStyle::clean), .encoder_options = lossless},
         "in.mp4");
  EXPECT_EQ(open("out.mkv")->info().width, 96);
  EXPECT_TRUE(samples_of("out.mkv") == samples_of("in.mp4"));
  EXPECT_THAT(ffprobe(folder, "-show_entries stream_side_data=max_content,max_luminance out.mkv"),
              testing::AllOf(HasSubstr("900\n"), HasSubstr("1000/1\n")));
}

TEST_F(Hdr, IsRecordedToneMappedWhereTheEncoderHasOnlyEightBits) {
  write_clip(hlg, ramp);
  for (const auto& [encoder, options] : {std::pair("libx264", "profile=high"), {"mpeg4", ""}}) {
    record({.path = {}, .styling = usual_styling(RecordStyle::clean), .encoder = encoder, .encoder_options = options});
    EXPECT_EQ(styling_of("out.mp4"), "yuv420p\nbt709\nbt709\nbt709\n");
    EXPECT_LT(difference(frames_of("out.mp4").at(0), frames_of("in.mkv").at(0)), 2);
  }
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("tone-mapped"), HasSubstr("tone-mapped")));
}

}  // namespace
}  // namespace saccade::test
