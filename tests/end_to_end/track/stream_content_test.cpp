#include <fmt/format.h>

#include <csignal>
#include <cstdlib>

#include "core/colour.hpp"
#include "fixture.hpp"
#include "media/source.hpp"
#include "stream_server.hpp"

namespace saccade::test {
namespace {

using testing::HasSubstr;

std::string endless(const std::string& body) { return "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n" + body; }

std::string with_length(const std::string& body, double share_sent = 1) {
  return fmt::format("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{}", body.size(),
                     body.substr(0, static_cast<std::size_t>(share_sent * static_cast<double>(body.size()))));
}

constexpr const char* not_found = "HTTP/1.1 404 Not Found\r\nConnection: close\r\n\r\n";

std::string path_in(const std::string& request) { return request.substr(5, request.find(' ', 5) - 5); }

Pixel pixel_at(const Frame& frame, int x, int y) {
  return read_pixel(frame.image, yuv_decoder(frame.image.matrix, frame.image.range), x, y);
}

class StreamContent : public TrackTest {
 protected:
  StreamContent() { setenv("no_proxy", "*", 1); }

  std::string encoded(const std::string& filters, const std::string& rest = "") {
    ffmpeg(folder, "-f lavfi -i " + filters + " -c:v libx264 -preset ultrafast -qp 4 " + rest + " a.ts");
    return read_bytes(folder / "a.ts");
  }

  /// Twelve segments of five frames at 50 fps, with a tone. Frame n has the luma 16 + 3n.
  void write_segments() {
    ffmpeg(folder,
           "-f lavfi -i nullsrc=s=64x48:r=50,geq=lum=16+3*N:cb=128:cr=128 -f lavfi -i sine=r=48000 -t 1.2 -c:v libx264 "
           "-preset ultrafast -qp 0 -g 5 -c:a aac -hls_time 0.1 -hls_list_size 0 whole.m3u8");
  }

  static std::string playlist(int first, int count) {
    std::string text = fmt::format("#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXT-X-MEDIA-SEQUENCE:{}\n", first);
    for (int i = first; i < first + count; ++i) text += fmt::format("#EXTINF:0.1,\nwhole{}.ts\n", i);
    return with_length(text);
  }

  std::string file_for(const std::string& request) const { return with_length(read_bytes(folder / path_in(request))); }
};

TEST_F(StreamContent, ShowsFromTheNextKeyframeHoweverFarThatIs) {
  const std::string video = encoded("testsrc2=s=64x48:r=5:d=16", "-g 60 -sc_threshold 0");
  const std::size_t joined = std::stoul(words(ffprobe(folder, "-show_entries packet=pos a.ts")).at(5));
  const HttpServer server(endless(video.substr(joined)));
  const auto source = open_source("http://" + server.address() + "/live.ts");
  EXPECT_TRUE(source->info().live);
  EXPECT_EQ(source->info().fps, 5);
  EXPECT_EQ(source->read().value().image.width, 64);
}

TEST_F(StreamContent, KeepsItsFirstSizeAndItsTrueColours) {
  const std::string small = encoded("color=black:s=64x48:d=0.4");
  const std::string large = encoded(
      "color=0x1EC828:s=96x72:d=0.4,format=rgb24,scale=out_color_matrix=bt709,format=yuv420p", "-colorspace bt709");
  const HttpServer server(endless(small + large));
  const auto source = open_source("http://" + server.address() + "/live.ts");
  Frame frame;
  ASSERT_TRUE(eventually([&] { return green_of(pixel_at(frame = source->read().value(), 9, 9)) > 100; }));
  EXPECT_EQ(frame.image.width, 64);
  const Pixel pixel = pixel_at(frame, 63, 47);
  EXPECT_THAT((std::array{red_of(pixel), green_of(pixel), blue_of(pixel)}),
              testing::Pointwise(testing::DoubleNear(3), std::array{30, 200, 40}));
}

TEST_F(StreamContent, OfALivePlaylistNeverGoesBackAndKeepsItsTimes) {
  write_segments();
  // The playlist fails once it lists segments 4 to 7, and is the same when it is back.
  std::atomic<int> requests = 0;
  const HttpServer server([&](const std::string& request) {
    if (!path_in(request).ends_with(".m3u8")) return file_for(request);
    const int number = requests++;
    if (number == 5 || number > 10) return std::string(not_found);
    return playlist(number < 5 ? number : number - 2, 4);
  });
  const auto source = open_source("http://" + server.address() + "/live.m3u8");
  Frame previous = source->read().value();
  const auto number_of = [](const Frame& frame) { return (frame.image.planes[0].data[0] - 16) / 3; };
  while (number_of(previous) < 45) {
    ASSERT_TRUE(source->wait(std::chrono::seconds(60))) << "after frame " << number_of(previous);
    const Frame frame = source->read().value();
    const int step = number_of(frame) - number_of(previous);
    ASSERT_GT(step, 0);
    if (number_of(frame) < 35 || number_of(previous) >= 40) {
      EXPECT_NEAR(frame.time_s - previous.time_s, step / 50.0, 1e-4);
    }
    previous = frame;
  }
}

TEST_F(StreamContent, IsRecordedWithItsSound) {
  const HttpServer server(endless(encoded("testsrc2=s=64x48:d=2 -f lavfi -i sine=d=2", "-c:a aac")));
  Process process = start("http://" + server.address() + "/live.ts --box 9,9,20,20 --record b.mp4");
  ASSERT_TRUE(more_rows_come(process, 1));
  const auto comes_back = [&] {
    const std::size_t said = process.err().size();
    return eventually([&] { return process.err().find("is back", said) != std::string::npos; });
  };
  ASSERT_TRUE(comes_back() && comes_back()) << "a whole connection, wherever in the first the recording began";
  ASSERT_TRUE(more_rows_come(process, 3));
  process.signal(SIGINT);
  EXPECT_EQ(process.wait().status, 0);
  const std::string samples = ffmpeg(folder, "-i b.mp4 -vn -ar 8000 -f u8 -");
  EXPECT_GT(std::ranges::count_if(samples, [](unsigned char sample) { return std::abs(sample - 128) > 5; }), 8000);
}

TEST_F(StreamContent, ThatBreaksOffBeforeItsStatedEndFailsButKeepsItsRows) {
  for (const std::string name : {"a.mp4", "a.mkv", "a.ts"}) {
    const std::string video = read_bytes(write_sliding_clip(folder, name, "-frames:v 30 -bf 0 -movflags faststart"));
    const HttpServer server(
        [&](const std::string& request) { return with_length(video, path_in(request) == "cut" ? 0.6 : 1); });
    EXPECT_EQ(track("http://" + server.address() + "/whole --box 20,96,48,48").status, 0) << name;
    const Outcome outcome = track("http://" + server.address() + "/cut --box 20,96,48,48");
    EXPECT_EQ(outcome.status, 1) << name;
    EXPECT_THAT(outcome.err, HasSubstr("is incomplete"));
    EXPECT_GT(rows_of(outcome.out).size(), 5) << name;
  }
}

TEST_F(StreamContent, OfNoStatedSizeIsMeasuredByItsDuration) {
  ffmpeg(folder, "-f lavfi -i testsrc2=s=64x48:r=2:d=8 -c:v flv a.flv");
  const std::string video = read_bytes(folder / "a.flv");
  const HttpServer server([&](const std::string& request) {
    return endless(video.substr(0, path_in(request) == "cut" ? video.size() / 2 : video.size()));
  });
  EXPECT_EQ(track("http://" + server.address() + "/whole --box 9,9,20,20").status, 0);
  EXPECT_EQ(track("http://" + server.address() + "/cut --box 9,9,20,20").status, 1);
}

TEST_F(StreamContent, ThatBreaksOffIsResumedWhereTheServerTakesRanges) {
  const std::string video = read_bytes(write_sliding_clip(folder, "a.mp4", "-frames:v 30 -movflags faststart"));
  const HttpServer server([&](const std::string& request) {
    const std::size_t from = std::stoul(request.substr(request.find("bytes=") + 6));
    return fmt::format("HTTP/1.1 206 Partial Content\r\nConnection: close\r\nContent-Range: bytes {}-{}/{}\r\n\r\n{}",
                       from, video.size() - 1, video.size(), video.substr(from, video.size() * 6 / 10));
  });
  const Outcome outcome = track("http://" + server.address() + "/a.mp4 --box 20,96,48,48");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(rows_of(outcome.out).size(), 30);
}

TEST_F(StreamContent, OfAFinishedPlaylistFailsIfASegmentIsMissing) {
  write_segments();
  const HttpServer server([&](const std::string& request) {
    return std::filesystem::exists(folder / path_in(request)) ? file_for(request) : not_found;
  });
  const std::string command = "http://" + server.address() + "/whole.m3u8 --box 9,9,20,20";
  const Outcome whole = track(command);
  EXPECT_EQ(whole.status, 0) << whole.err;
  EXPECT_EQ(rows_of(whole.out).size(), 60);
  std::filesystem::remove(folder / "whole7.ts");
  EXPECT_EQ(track(command).status, 1);
}

}  // namespace
}  // namespace saccade::test
