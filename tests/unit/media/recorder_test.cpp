#include "media/recorder.hpp"

#include <sys/stat.h>

#include <cmath>

#include "fixture.hpp"

namespace saccade::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

using Script = std::function<Observation(std::int64_t frame)>;

Observation on_track(std::int64_t frame) { return {.geometry = SlidingClip::box(frame), .name = "né"}; }

/// Lost in frames 30 to 39, with a guess far from the last sure place.
Observation strays(std::int64_t frame) {
  return frame / 10 == 3
             ? Observation{.geometry = Box{240, 170, 48, 48}, .confidence = 0, .state = TrackState::lost, .name = "né"}
             : on_track(frame);
}

class Recording : public MediaTest {
 protected:
  RecordSummary record(const std::string& from, const std::string& to, RecordOptions options = {},
                       const Script& script = on_track, std::int64_t first = 0) {
    const auto source = open(from);
    options.path = folder / to;
    options.warn = collector();
    Recorder recorder(options, source->info());
    source->seek(first);
    while (const std::optional<Frame> frame = source->read()) recorder.write(*frame, std::array{script(frame->index)});
    return recorder.finish();
  }

  static RecordOptions lossless(RecordStyle style) {
    return {.path = {}, .styling = usual_styling(style), .encoder_options = "preset=ultrafast:crf=0"};
  }

  /// When the sound first gets loud, counted from the first picture.
  double onset_s(const std::string& name, int track = 0) {
    const std::string samples =
        ffmpeg(folder, "-copyts -i " + name + " -map 0:a:" + std::to_string(track) +
                           " -vn -af aresample=8000:min_comp=0.001:min_hard_comp=0.005:first_pts=0 -ac 1 -f u8 -");
    const auto loud = std::ranges::find_if(samples, [](unsigned char sample) { return std::abs(sample - 128) > 10; });
    const Words first_picture =
        words(ffprobe(folder, "-select_streams v -show_entries frame=pts_time -read_intervals %+#8 " + name));
    return static_cast<double>(loud - samples.begin()) / 8000 - std::stod(first_picture.at(0));
  }
};

TEST_F(Recording, KeepsEveryFrameItsPixelsAndItsTime) {
  write_sliding_clip(folder, "in.mp4", variable_rate);
  const std::vector<Frame> given = frames_of("in.mp4");
  for (const char* name : {"out.mp4", "out.MKV", "out.mov"}) {
    EXPECT_EQ(record("in.mp4", name, {.path = {}, .styling = usual_styling(RecordStyle::clean)}).frames, 120);
    const std::vector<Frame> recorded = frames_of(name);
    ASSERT_EQ(recorded.size(), given.size()) << name;
    for (std::size_t i = 0; i < given.size(); ++i) EXPECT_NEAR(recorded[i].time_s, given[i].time_s, 6e-4) << name << i;
    for (const int i : {0, 61, 119}) EXPECT_LT(difference(recorded[i], given[i], SlidingClip::box(i)), 4) << name << i;
    EXPECT_THAT(open(name)->info().format, HasSubstr("h264"));
  }
}

TEST_F(Recording, KeepsColoursAndTheShapeOfPixels) {
  for (const std::string arguments :
       {",setsar=4/3,scale=out_color_matrix=bt709:out_range=pc,format=yuv420p -colorspace bt709 -color_range pc",
        ",setsar=4/3,format=gbrp10le"}) {
    ffmpeg(folder, "-f lavfi -i color=0xC83C28:s=64x48:d=0.1 -vf format=rgb24,setparams=color_trc=iec61966-2-1" +
                       arguments + " -color_trc iec61966-2-1 -c:v ffv1 in.mkv");
    record("in.mkv", "out.mp4", lossless(RecordStyle::clean));
    EXPECT_THAT(colour_at(frames_of("out.mp4").at(0), 9, 9), Pointwise(DoubleNear(3), std::array{200, 60, 40}));
    EXPECT_EQ(ffprobe(folder, "-show_entries stream=sample_aspect_ratio,color_transfer out.mp4"),
              "4:3\niec61966-2-1\n");
  }
}

TEST_F(Recording, PadsAnOddSizeAndSaysSo) {
  write_sliding_clip(folder, "in.mkv", "-frames:v 3 -vf format=yuv444p,pad=321:241:color=white -c:v ffv1");
  record("in.mkv", "out.mp4", lossless(RecordStyle::clean));
  const Frame recorded = frames_of("out.mp4").at(2);
  EXPECT_EQ(recorded.image.width, 322);
  EXPECT_EQ(recorded.image.height, 242);
  EXPECT_EQ(difference(frames_of("in.mkv").at(2), recorded), 0);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("from 321x241 to 322x242")));
}

struct Sound {
  const char* title;
  const char* from;
  const char* arguments;
  const char* to;
  const char* codec;
  std::int64_t first_frame = 0;
};

class RecordingWithSound : public Recording, public testing::WithParamInterface<Sound> {};

TEST_P(RecordingWithSound, StaysInStep) {
  const Sound& sound = GetParam();
  write_sliding_clip(folder, sound.from,
                     std::string("-f lavfi -i aevalsrc=0.8*sin(3000*t)*gte(t\\,2):d=6:s=48000 ") + sound.arguments);
  record(sound.from, sound.to, {}, on_track, sound.first_frame);
  const double expected_s = onset_s(sound.from) - sound.first_frame / 30.0;
  EXPECT_NEAR(onset_s(sound.to), expected_s, 0.008);  // FFmpeg 5 moves Opus by its 6.5 ms of priming
  const std::string to = sound.to;
  EXPECT_EQ(words(ffprobe(folder, "-select_streams a -show_entries stream=codec_name " + to)).at(0), sound.codec);
  EXPECT_NEAR(std::stod(ffprobe(folder, "-show_entries format=duration " + to)), 4 - sound.first_frame / 30.0, 0.11);
}

INSTANTIATE_TEST_SUITE_P(
    , RecordingWithSound,
    testing::Values(Sound{"copied", "in.mkv", "-c:a aac", "out.mp4", "aac"},
                    Sound{"copied_from_the_middle", "in.mp4", "-c:a aac", "out.mkv", "aac", 40},
                    Sound{"copied_into_matroska", "in.mkv", "-c:a flac", "out.mkv", "flac"},
                    Sound{"opus", "in.mkv", "-c:a libopus", "out.mkv", "opus"},
                    Sound{"encoded", "in.mov", "-c:a pcm_s16le -ar 22050", "out.mp4", "aac"},
                    Sound{"encoded_from_the_middle", "in.mkv", "-c:a flac -ac 6", "out.mp4", "aac", 40},
                    Sound{"from_a_transport_stream", "in.ts", "-c:a aac", "out.mkv", "aac", 7},
                    Sound{"starting_late", "in.mkv", "-af atrim=start=1.5 -c:a aac", "out.mp4", "aac"},
                    Sound{"with_a_gap", "in.mkv", "-af aselect=not(between(t\\,0.5\\,1.5)) -c:a pcm_s16le", "out.mp4",
                          "aac"}),
    [](const auto& sound) { return sound.param.title; });

TEST_F(Recording, KeepsEveryTrackOfSoundInOrderFromAFileOrAPipe) {
  const auto tone_from = [](const std::string& time) {
    return "-f lavfi -i aevalsrc=0.8*sin(3000*t)*gte(t\\," + time + "):d=2:s=48000 ";
  };
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  for (const std::string name : {"in.mkv", "in.ts"}) {
    write_sliding_clip(folder, name,
                       tone_from("1.5") + tone_from("0.7") +
                           "-t 2 -map 0 -map 1 -map 2 -c:a:0 aac -c:a:1 mp2 -metadata:s:a:0 language=fin "
                           "-metadata:s:a:1 language=swe");
    record(name, "filed.mp4", lossless(RecordStyle::clean), on_track, 6);
    const Process feeder({"cp", folder / name, folder / "pipe"});
    record("pipe", "piped.mp4", lossless(RecordStyle::clean), on_track, 6);
    const std::array expected_s{onset_s(name, 0) - 0.2, onset_s(name, 1) - 0.2};
    for (const std::string recording : {"filed.mp4", "piped.mp4"}) {
      EXPECT_EQ(ffprobe(folder, "-select_streams a -show_entries stream_tags=language " + recording), "fin\nswe\n");
      EXPECT_THAT((std::array{onset_s(recording, 0), onset_s(recording, 1)}), Pointwise(DoubleNear(0.008), expected_s))
          << name << " " << recording;
    }
  }
}

TEST_F(Recording, KeepsFieldsOrElseMergesThem) {
  const auto order_of = [&](const std::string& name) { return open(name)->info().fields; };
  const auto combing = [&](const std::string& name) {
    const Frame frame = frames_of(name).at(1);
    return std::abs(colour_at(frame, 9, 20)[1] - colour_at(frame, 9, 21)[1]);
  };
  for (const auto& [name, order] : {std::pair("tff", Fields::top_first), {"bff", Fields::bottom_first}}) {
    ffmpeg(folder, std::string("-f lavfi -i nullsrc=s=64x48,geq=lum=50+100*mod(Y\\,2):cb=128:cr=128 -vf setfield=") +
                       name + " -frames:v 3 -flags +ildct -c:v mpeg2video -q:v 2 in.mkv");
    ASSERT_EQ(order_of("in.mkv"), order);
    record("in.mkv", "out.mp4", {.path = {}, .styling = usual_styling(RecordStyle::clean)});
    EXPECT_EQ(order_of("out.mp4"), order);
    EXPECT_GT(combing("out.mp4"), 100);
  }
  EXPECT_THAT(warnings(), testing::IsEmpty());
  for (const RecordOptions& options :
       {RecordOptions{.path = {}, .styling = usual_styling(RecordStyle::clean), .encoder = "mjpeg"},
        {.path = {}, .styling = usual_styling(RecordStyle::clean), .encoder_options = "profile=baseline"},
        {.path = {}, .styling = usual_styling(RecordStyle::follow)}}) {
    record("in.mkv", "out.mkv", options);
    EXPECT_EQ(order_of("out.mkv"), Fields::none);
    EXPECT_LT(combing("out.mkv"), 5);
  }
  EXPECT_THAT(warnings(), testing::AllOf(testing::SizeIs(3), testing::Each(HasSubstr("deinterlaced"))));
}

TEST_F(Recording, TagsHevcAsApplesPlayersWant) {
  write_sliding_clip(folder, "in.mp4", "-frames:v 2");
  record("in.mp4", "out.mov", {.path = {}, .encoder = "libx265", .encoder_options = "preset=ultrafast"});
  EXPECT_EQ(ffprobe(folder, "-show_entries stream=codec_tag_string out.mov"), "hvc1\n");
  EXPECT_EQ(frames_of("out.mov").size(), 2);
}

TEST_F(Recording, DrawsSmoothBoxesAndLeavesTheRestAlone) {
  ffmpeg(folder, "-f lavfi -i color=gray:s=320x240:r=30:d=1.5 -c:v ffv1 in.mkv");
  record("in.mkv", "out.mp4", lossless(RecordStyle::boxes), strays);
  const std::vector<Frame> drawn = frames_of("out.mp4");
  const Frame plain = frames_of("in.mkv").at(0);
  EXPECT_EQ(difference(drawn[20], plain, {0, 150, 320, 90}), 0);
  EXPECT_GT(difference(drawn[20], plain, {50, 119, 8, 2}), 5) << "the trail";
  EXPECT_THAT(colour_at(drawn[20], 62, 88), Pointwise(DoubleNear(35), std::array{230, 159, 0})) << "the name's tab";
  const auto luma = [&](int x, int y) { return *(writable(drawn[20].image, 0, y) + x); };
  EXPECT_GT(luma(80, 143), luma(80, 140) + 20) << "the line";
  EXPECT_THAT(luma(80, 140) - luma(80, 142), testing::AllOf(testing::Gt(10), testing::Lt(30))) << "its halo, in part";

  const auto gaps_along = [&](const Frame& frame, const Box& box) {
    int gaps = 0;
    for (int along = 0; along < static_cast<int>(box.width); ++along)
      gaps += difference(frame, plain, {box.x + static_cast<float>(along), box.y + box.height, 1, 1}) < 8;
    return gaps;
  };
  EXPECT_EQ(gaps_along(drawn[20], strays(20).box()), 0);
  EXPECT_GT(gaps_along(drawn[35], strays(35).box()), 25) << "a lost target has only its corners";
  record("in.mkv", "out.mp4", lossless(RecordStyle::boxes),
         [](std::int64_t frame) { return Observation{0, SlidingClip::box(frame), 0.5F, TrackState::uncertain}; });
  EXPECT_THAT(gaps_along(frames_of("out.mp4")[20], strays(20).box()), testing::AllOf(testing::Gt(8), testing::Lt(26)))
      << "an uncertain one is dashed";
}

TEST_F(Recording, CoversTargetsAndFailsSafe) {
  ffmpeg(folder,
         "-f lavfi -i nullsrc=s=320x240:r=30,geq=lum=40+160*mod(floor(X/2)+floor(Y/2)\\,2):cb=128:cr=128,"
         "loop=44:1 -frames:v 45 -c:v ffv1 in.mkv");
  for (const RecordStyle style : {RecordStyle::blur, RecordStyle::pixelate}) {
    const RecordSummary summary = record("in.mkv", "out.mp4", lossless(style), strays);
    EXPECT_EQ(summary.to_check.text(), "29-40");
    const std::vector<Frame> covered = frames_of("out.mp4");
    const auto detail = [&](int frame, const Box& box, float margin) {
      return difference(covered[frame], covered[frame],
                        {box.x - margin, box.y - margin, box.width + 2 * margin - 2, box.height + 2 * margin}, 2);
    };
    EXPECT_GT(detail(20, {200, 20, 48, 48}, 0), 150);
    EXPECT_LT(detail(20, SlidingClip::box(20), 10), 5);
    EXPECT_LT(detail(39, SlidingClip::box(29), 20), 5) << "the last sure place";
    EXPECT_LT(detail(39, strays(39).box(), 20), 5) << "the best guess";
    EXPECT_GT(detail(40, strays(39).box(), 0), 150);
  }
}

TEST_F(Recording, TakesBoxesAtAndBeyondTheEdge) {
  write_sliding_clip(folder, "in.mp4", "-frames:v 5");
  const std::array<Box, 5> boxes{
      {{-30, -30, 48, 48}, {319, 239, 48, 48}, {-900, 500, 9, 9}, {-4000, -4000, 8192, 8192}, {5, 5, 1, 1}}};
  for (const RecordStyle style : {RecordStyle::boxes, RecordStyle::blur, RecordStyle::pixelate, RecordStyle::follow}) {
    record("in.mp4", "out.mp4", lossless(style),
           [&](std::int64_t frame) { return Observation{.geometry = boxes.at(frame), .name = "\xFF\n"}; });
    EXPECT_EQ(frames_of("out.mp4").size(), 5);
  }
}

TEST_F(Recording, FollowsATargetSmoothlyAtTheChosenShape) {
  // Brightness rises with x, so it tells where the crop is.
  ffmpeg(folder,
         "-f lavfi -i nullsrc=s=320x240:r=30,geq=lum=16+X/2:cb=128:cr=128,loop=119:1 -frames:v 120 -c:v ffv1 in.mkv");
  record("in.mkv", "out.mp4", lossless(RecordStyle::follow), [](std::int64_t frame) {
    Observation track = strays(frame);
    Box shaken = track.box();
    shaken.x += frame % 2 == 0 ? 6 : -6;
    track.geometry = shaken;
    return track;
  });
  double previous = 0;
  for (const Frame& frame : frames_of("out.mp4")) {
    ASSERT_EQ(frame.image.width, 136);
    ASSERT_EQ(frame.image.height, 240);
    const double left = 2 * (frame.image.planes[0].data[0] - 16);
    const Box target = SlidingClip::box(frame.index);
    EXPECT_THAT(left, DoubleNear(previous + 3, 3)) << "frame " << frame.index;
    EXPECT_LE(left, target.x);
    EXPECT_GE(left + 136, target.x + target.width);
    previous = left;
  }
}

TEST_F(Recording, KeepsFramesThatShareATime) {
  write_sliding_clip(folder, "in.mp4", "-frames:v 9");
  for (const char* name : {"out.mp4", "out.mkv"}) {
    Recorder recorder({.path = folder / name}, open("in.mp4")->info());
    for (Frame frame : frames_of("in.mp4")) {
      frame.time_s = std::floor(static_cast<double>(frame.index) / 3) / 10;
      recorder.write(frame, {});
    }
    recorder.finish();
    EXPECT_EQ(frames_of(name).size(), 9) << name;
  }
}

TEST_F(Recording, UsesAnotherEncoderByName) {
  write_sliding_clip(folder, "in.mp4", "-frames:v 10");
  for (const char* encoder : {"mpeg4", "ffv1", "ffvhuff", "mjpeg", "prores_ks"}) {
    record("in.mp4", "out.mkv", {.path = {}, .styling = usual_styling(RecordStyle::clean), .encoder = encoder});
    EXPECT_THAT(encoder, testing::StartsWith(words(open("out.mkv")->info().format).at(0)));
    EXPECT_LT(difference(frames_of("out.mkv").at(9), frames_of("in.mp4").at(9)), 5) << encoder;
  }
}

TEST_F(Recording, RefusesBadOptionsBeforeTouchingTheFile) {
  write_sliding_clip(folder, "in.mp4", "-frames:v 2");
  write_bytes(folder / "out.mp4", "precious");
  const auto with = [&](const char* encoder, const char* options) {
    return [=, this] { record("in.mp4", "out.mp4", {.path = {}, .encoder = encoder, .encoder_options = options}); };
  };
  EXPECT_THAT(with("x264", ""), throws_input_error("no video encoder 'x264'"));
  EXPECT_THAT(with("aac", ""), throws_input_error("no video encoder 'aac'"));
  EXPECT_THAT(with("prores_ks", ""), throws_input_error("cannot hold"));
  EXPECT_THAT(with("libx264", "quality=9"), throws_input_error("no option 'quality'"));
  EXPECT_THAT(with("libx264", "crf=high"), throws_input_error("cannot start libx264"));
  EXPECT_THAT(with("libx264", "fast"), throws_input_error("key=value"));
  EXPECT_THAT([&] { record("in.mp4", "out.gif"); }, throws_input_error(".mp4, .mov or .mkv"));
  EXPECT_EQ(read_bytes(folder / "out.mp4"), "precious");
}

}  // namespace
}  // namespace saccade::test
