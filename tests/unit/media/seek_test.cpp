#include <fstream>
#include <random>

#include "fixture.hpp"

namespace saccade::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

/// Seeks in fresh sources, which have not yet seen the frames that they are sent to.
class Seeking : public MediaTest {
 protected:
  std::vector<Frame> expect_seeking_to_match_playing(const std::string& name, const SourceOptions& options = {}) {
    std::vector<Frame> played = frames_of(name, options);
    for (std::size_t i = 1; i < played.size(); ++i) {
      EXPECT_EQ(played[i].index, i);
      EXPECT_GT(played[i].time_s, played[i - 1].time_s) << "frame " << i;
    }
    for (const bool index_ahead : {false, true}) {
      SourceOptions changed = options;
      changed.index_ahead = index_ahead;
      changed.threads = index_ahead ? 0 : 1;
      visit_in_any_order(*open(name, changed), played);
    }
    return played;
  }

  /// Overwrites the start of one packet, so that it does not decode.
  void damage_packet(const std::string& name, std::size_t packet) {
    const Words places = words(ffprobe(folder, "-select_streams v -show_entries packet=pos " + name));
    std::string bytes = read_bytes(folder / name);
    write_bytes(folder / name, bytes.replace(std::stoul(places.at(packet)), 8, 8, '\xFF'));
  }

 private:
  static void visit_in_any_order(Source& source, const std::vector<Frame>& played) {
    const std::int64_t count = std::ssize(played);
    std::vector<std::int64_t> visits{count / 2, count - 1, 0, 26, 25, 24, 23, 24, 27, 1};
    std::mt19937 random(5);
    for (int i = 0; i < 8; ++i) visits.push_back(static_cast<std::int64_t>(random() % count));
    for (const std::int64_t index : visits) {
      EXPECT_NEAR(source.listed_time(index).value_or(played[index].time_s), played[index].time_s, 1e-9) << index;
      source.seek(index);
      for (std::int64_t next = index; next < std::min(count, index + 2); ++next) {
        const std::optional<Frame> frame = source.read();
        ASSERT_TRUE(frame) << "frame " << next;
        EXPECT_EQ(frame->index, next);
        EXPECT_NEAR(frame->time_s, played[next].time_s, 1e-9) << "frame " << next;
        EXPECT_TRUE(bytes_of(*frame) == bytes_of(played[next])) << "frame " << next;
      }
    }
    source.seek(count + 1000);
    EXPECT_FALSE(source.read());
    EXPECT_EQ(source.info().frame_count, count);
    EXPECT_TRUE(source.info().count_is_exact);
    source.seek(3);
    EXPECT_TRUE(bytes_of(source.read().value()) == bytes_of(played[3]));
  }
};

struct Encoding {
  const char* title;
  const char* file;
  const char* arguments;
};

class SeekingIn : public Seeking, public testing::WithParamInterface<Encoding> {};

TEST_P(SeekingIn, GivesThePixelsOfPlaying) {
  write_sliding_clip(folder, GetParam().file, GetParam().arguments);
  EXPECT_EQ(expect_seeking_to_match_playing(GetParam().file).size(), SlidingClip::frames);
  EXPECT_THAT(warnings(), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(
    , SeekingIn,
    testing::Values(
        Encoding{"mp4", "a.mp4", ""}, Encoding{"matroska", "a.mkv", ""}, Encoding{"transport_stream", "a.ts", ""},
        Encoding{"wrapping_clock", "a.ts", "-output_ts_offset 95440"},
        Encoding{"fragmented", "a.mp4", "-movflags frag_keyframe+empty_moov"},
        Encoding{"variable_rate", "a.mp4", variable_rate},
        Encoding{"variable_rate_transport_stream", "a.ts", variable_rate},
        Encoding{"open_groups", "a.mp4", "-x264-params open-gop=1:b-adapt=0"},
        Encoding{"intra_refresh", "a.mkv", "-x264-params intra-refresh=1"}, Encoding{"no_timestamps", "a.h264", ""},
        Encoding{"h264_in_avi", "a.avi", ""},
        Encoding{"open_groups_in_avi", "a.avi", "-x264-params open-gop=1:b-adapt=0"},
        Encoding{"intra_refresh_in_avi", "a.avi", "-x264-params intra-refresh=1"},
        Encoding{"raw_hevc", "a.hevc", "-c:v libx265 -preset ultrafast -x265-params keyint=25:log-level=none"},
        Encoding{"flash", "a.flv", ""},
        Encoding{"hevc", "a.mp4", "-c:v libx265 -preset ultrafast -x265-params keyint=25:log-level=none"},
        Encoding{"vp9", "a.webm", "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -g 25"},
        Encoding{"mpeg4_in_avi", "a.avi", "-c:v mpeg4 -bf 2"},
        Encoding{"program_stream", "a.mpg", "-c:v mpeg2video -bf 2"}, Encoding{"mjpeg", "a.avi", "-c:v mjpeg"}),
    [](const auto& encoding) { return encoding.param.title; });

TEST_F(Seeking, FindsFramesByTheirTrueTimes) {
  write_sliding_clip(folder, "a.mp4", variable_rate);
  const auto source = open("a.mp4");
  EXPECT_EQ(source->frame_at(0), 0);
  EXPECT_EQ(source->frame_at(2), 60);
  EXPECT_EQ(source->frame_at(3), 70);
  EXPECT_EQ(source->frame_at(3.01), 71);
  EXPECT_EQ(source->frame_at(1e9), 120);
  EXPECT_NEAR(source->listed_time(70).value(), 3, 1e-6);
  EXPECT_FALSE(source->listed_time(120));
  for (const Frame& frame : read_to_end(*source)) {
    EXPECT_NEAR(frame.time_s, (frame.index + 2 * std::max<std::int64_t>(frame.index - 60, 0)) / 30.0, 1e-6);
  }
}

TEST_F(Seeking, SharesTheIndexOfAFileUntilThatChanges) {
  write_sliding_clip(folder, "a.mkv");
  const auto first = open("a.mkv", {.index_ahead = true});
  ASSERT_EQ(first->frame_at(1e9), SlidingClip::frames);
  EXPECT_TRUE(open("a.mkv")->info().count_is_exact);
  std::filesystem::rename(write_sliding_clip(folder, "short.mkv", "-frames:v 70"), folder / "a.mkv");
  const auto changed = open("a.mkv");
  EXPECT_FALSE(changed->info().count_is_exact);
  EXPECT_EQ(changed->frame_at(1e9), 70);
}

TEST_F(Seeking, CountsFromTheFirstFrameThatAnEditListShows) {
  write_sliding_clip(folder, "whole.mp4");
  ffmpeg(folder, "-ss 0.5 -i whole.mp4 -c copy trimmed.mp4");
  const std::vector<Frame> played = expect_seeking_to_match_playing("trimmed.mp4");
  ASSERT_EQ(played.size(), 105);
  EXPECT_EQ(played[0].time_s, 0);
  EXPECT_TRUE(bytes_of(played[0]) == bytes_of(frames_of("whole.mp4")[15]));
}

TEST_F(Seeking, WorksInAStreamThatStartsBetweenKeyframes) {
  const std::string whole = read_bytes(write_sliding_clip(folder, "whole.ts"));
  constexpr std::size_t packet = 188;
  write_bytes(folder / "late.ts", whole.substr(whole.size() / 10 / packet * packet));
  EXPECT_EQ(expect_seeking_to_match_playing("late.ts").size(), 95);
}

TEST_F(Seeking, WorksWhenTimestampsAreInDecodingOrder) {
  write_sliding_clip(folder, "right.mp4", "-x264-params b-adapt=0");
  ffmpeg(folder, "-i right.mp4 -c copy -bsf:v setts=pts=DTS -output_ts_offset 1 wrong.mkv");
  const std::vector<Frame> played = expect_seeking_to_match_playing("wrong.mkv");
  const std::vector<Frame> right = frames_of("right.mp4");
  ASSERT_EQ(played.size(), right.size());
  for (std::size_t i = 0; i < right.size(); ++i) EXPECT_TRUE(bytes_of(played[i]) == bytes_of(right[i])) << i;
}

TEST_F(Seeking, WorksAcrossAChangeOfSizeAndAClockThatStartsAgain) {
  write_bytes(folder / "joined.ts", read_bytes(write_sliding_clip(folder, "large.ts")) +
                                        read_bytes(write_sliding_clip(folder, "small.ts", "-vf scale=160:120")));
  const std::vector<Frame> played = expect_seeking_to_match_playing("joined.ts");
  ASSERT_EQ(played.size(), 240);
  EXPECT_NEAR(played[239].time_s, 239 / 30.0, 1e-3);
  EXPECT_EQ(played[200].image.width, 320);
  EXPECT_LT(difference(played[200], played[80]), 3);
  EXPECT_THAT(warnings(), Contains(HasSubstr("changes to 160x120")));
}

TEST_F(Seeking, KeepsTheNumbersOfTheFramesAfterADamagedPacket) {
  write_sliding_clip(folder, "a.mp4");
  const std::vector<Frame> intact = frames_of("a.mp4");
  damage_packet("a.mp4", 40);
  const std::vector<Frame> played = frames_of("a.mp4");
  ASSERT_EQ(played.size(), intact.size());
  EXPECT_THAT(warnings(), testing::ElementsAre(HasSubstr("damaged near frame")));
  const auto source = open("a.mp4");
  for (const std::int64_t index : {50, 119, 30}) {
    source->seek(index);
    EXPECT_TRUE(bytes_of(source->read().value()) == bytes_of(intact[index])) << index;
    EXPECT_TRUE(bytes_of(played[index]) == bytes_of(intact[index])) << index;
  }
}

TEST_F(Seeking, KeepsTheNumbersAfterDamageInTheFirstFrames) {
  write_sliding_clip(folder, "a.mp4", "-c:v mjpeg");
  const std::vector<Frame> intact = frames_of("a.mp4");
  const Words places = words(ffprobe(folder, "-show_entries packet=pos a.mp4"));
  const std::size_t size = std::stoul(places.at(6)) - std::stoul(places.at(5));
  write_bytes(folder / "a.mp4", read_bytes(folder / "a.mp4").replace(std::stoul(places.at(5)), size, size, 'x'));
  const std::vector<Frame> played = expect_seeking_to_match_playing("a.mp4");
  ASSERT_EQ(played.size(), intact.size());
  EXPECT_TRUE(bytes_of(played[5]) == bytes_of(intact[4]));
  EXPECT_TRUE(bytes_of(played[6]) == bytes_of(intact[6]));
}

TEST_F(Seeking, WorksInAFolderOfImages) {
  std::filesystem::create_directory(folder / "images");
  write_sliding_clip(folder, "images/%d.jpg", "-frames:v 40 -c:v mjpeg");
  EXPECT_EQ(expect_seeking_to_match_playing("images").size(), 40);
}

TEST_F(Seeking, WithoutTimestampsGoesBackOnlyToAKeyframe) {
  for (const std::string name : {"a.avi", "a.h264"}) {
    write_sliding_clip(folder, name);
    const std::size_t tenth =
        std::stoul(words(ffprobe(folder, "-select_streams v -show_entries packet=pos " + name)).at(10));
    const auto source = open(name, {.threads = 1});
    const std::vector<Frame> played = read_to_end(*source);
    // A source that started again from the beginning would now lose a frame on its way.
    std::fstream(folder / name, std::ios::in | std::ios::out).seekp(static_cast<std::streamoff>(tenth))
        << std::string(2000, '\xFF');
    source->seek(103);
    EXPECT_TRUE(bytes_of(source->read().value()) == bytes_of(played[103])) << name;
  }
  EXPECT_THAT(warnings(), IsEmpty());
}

}  // namespace
}  // namespace saccade::test
