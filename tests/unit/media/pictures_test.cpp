#include <fmt/format.h>
#include <sys/stat.h>

#include <set>

#include "fixture.hpp"

namespace saccade::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

using Pictures = MediaTest;

TEST_F(Pictures, HaveTheirTrueColoursInEveryFormatMatrixAndRange) {
  const auto tagged = [](const char* format, const char* matrix, const char* tag, const char* range) {
    return fmt::format("-vf scale=out_color_matrix={}:out_range={},format={} -colorspace {} -color_range {} -c:v ffv1",
                       matrix, range, format, tag, range);
  };
  for (const std::string& arguments :
       {tagged("yuv420p", "bt601", "smpte170m", "tv"), tagged("yuv420p", "bt709", "bt709", "tv"),
        tagged("yuv420p", "bt709", "bt709", "pc"), tagged("yuv420p10le", "bt2020", "bt2020nc", "tv"),
        tagged("yuv422p10le", "bt709", "bt709", "pc"), tagged("yuv444p16le", "bt709", "bt709", "tv"),
        tagged("yuv444p", "bt601", "bt470bg", "pc"), std::string("-pix_fmt yuvj422p -c:v mjpeg -q:v 1"),
        std::string("-pix_fmt rgb48be -c:v png"), std::string("-pix_fmt rgba -c:v png"),
        std::string("-pix_fmt gbrp12le -c:v ffv1"), std::string("-pix_fmt nv12 -c:v rawvideo"),
        std::string("-vf scale=1280:720:out_color_matrix=bt709,format=yuv420p -c:v ffv1")}) {
    ffmpeg(folder, "-f lavfi -i color=0xC83C28:s=34x18,format=rgb24 -frames:v 1 " + arguments + " a.mkv");
    const Frame frame = frames_of("a.mkv").at(0);
    for (const int x : {0, frame.image.width - 1}) {
      EXPECT_THAT(colour_at(frame, x, x == 0 ? 0 : frame.image.height - 1),
                  Pointwise(DoubleNear(3), std::array{200, 60, 40}))
          << arguments;
    }
  }
}

TEST_F(Pictures, OfSixteenBitGreyKeepTheirLevel) {
  ffmpeg(folder, "-f lavfi -i nullsrc=s=32x16,format=gray16le,geq=lum=X*2056 -frames:v 1 -c:v ffv1 a.mkv");
  const Frame frame = frames_of("a.mkv").at(0);
  for (int x = 0; x < 32; ++x) EXPECT_NEAR(colour_at(frame, x, 5)[1], 8 * x, 1);
}

TEST_F(Pictures, AreTurnedAndMirroredAsTheDisplayMatrixSays) {
  const std::string stored = read_bytes(write_sliding_clip(folder, "a.mp4", "-frames:v 2"));
  // The matrix is the same distance into every track header of version 0; its entries are big-endian 16.16.
  const std::size_t matrix = stored.find("tkhd") + 44;
  const std::vector<std::pair<std::array<int, 4>, std::string>> cases{
      {{0, 1, -1, 0}, "transpose=clock"},      {{0, -1, 1, 0}, "transpose=cclock"},
      {{-1, 0, 0, -1}, "hflip,vflip"},         {{-1, 0, 0, 1}, "hflip"},
      {{0, 1, 1, 0}, "transpose=cclock_flip"}, {{1, 0, 0, -1}, "vflip"},
      {{0, -1, -1, 0}, "transpose=clock_flip"}};
  for (const auto& [entries, filter] : cases) {
    std::string turned = stored;
    for (int i = 0; i < 4; ++i) {
      turned.replace(matrix + 4 * (i + i / 2), 2, {static_cast<char>(entries[i] >> 8), static_cast<char>(entries[i])});
    }
    write_bytes(folder / "turned.mp4", turned);
    const std::string expected = ffmpeg(folder, "-i a.mp4 -vf " + filter + " -frames:v 1 -f rawvideo -");
    const auto source = open("turned.mp4");
    EXPECT_EQ(source->info().width, entries[0] == 0 ? 240 : 320) << filter;
    EXPECT_TRUE(bytes_of(source->read().value()) == expected) << filter;
    EXPECT_TRUE(expected == ffmpeg(folder, "-i turned.mp4 -frames:v 1 -f rawvideo -")) << "ffmpeg shows it otherwise";
  }
}

TEST_F(Pictures, OfAPhotoAreTurnedAsItsExifSays) {
  using namespace std::string_view_literals;
  constexpr std::string_view turn_clockwise =
      "\xFF\xE1\0\x22\x45xif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"sv;
  const std::string photo = read_bytes(write_sliding_clip(folder, "a.jpg", "-frames:v 1 -c:v mjpeg"));
  write_bytes(folder / "photos/1.jpg", std::string(photo).insert(2, turn_clockwise));
  const std::string expected = ffmpeg(folder, "-i a.jpg -vf transpose=clock -f rawvideo -");
  EXPECT_TRUE(bytes_of(frames_of("photos").at(0)) == expected);
}

TEST_F(Pictures, OfOddSizeLoseNothing) {
  write_sliding_clip(folder, "a.mkv", "-frames:v 1 -vf format=yuv444p,pad=321:241:color=white -c:v ffv1");
  const Frame frame = frames_of("a.mkv").at(0);
  ASSERT_EQ(frame.image.width, 321);
  ASSERT_EQ(frame.image.height, 241);
  EXPECT_TRUE(bytes_of(frame).starts_with(ffmpeg(folder, "-i a.mkv -vf extractplanes=y -f rawvideo -")));
}

TEST_F(Pictures, ReportTheShapeOfTheirPixels) {
  write_sliding_clip(folder, "a.mp4", "-frames:v 2 -vf setsar=4/3");
  EXPECT_DOUBLE_EQ(open("a.mp4")->info().pixel_aspect, 4.0 / 3);
}

TEST_F(Pictures, ReuseAFewBuffers) {
  const FramePool pool;
  std::set<const void*> seen;
  Frame previous;
  for (int i = 0; i < 100; ++i) {
    const Frame frame = pool.make({64, 48, PixelFormat::i420});
    EXPECT_NE(frame.pixels, previous.pixels);
    seen.insert(frame.pixels.get());
    previous = frame;
  }
  EXPECT_EQ(seen.size(), 2);
}

using Files = MediaTest;

TEST_F(Files, AreAsLongAsTheirVideoAndNotTheirSound) {
  write_sliding_clip(folder, "a.mkv", "-f lavfi -i sine=d=6 -c:a aac");
  const SourceInfo info = open("a.mkv")->info();
  EXPECT_NEAR(info.frame_count, 120, 1);
  EXPECT_NEAR(info.duration_s, 4, 0.05);
  EXPECT_TRUE(info.soundtrack);

  const auto indexed = open("a.mkv", {.index_ahead = true});
  ASSERT_TRUE(eventually([&] { return indexed->info().count_is_exact; }));
  EXPECT_EQ(indexed->info().frame_count, 120);
}

TEST_F(Files, CutShortSaySo) {
  for (const std::string name : {"a.mp4", "a.mkv"}) {
    const std::string whole = read_bytes(write_sliding_clip(folder, name, "-movflags faststart"));
    write_bytes(folder / name, whole.substr(0, whole.size() / 2));
    EXPECT_NEAR(frames_of(name).size(), 55, 20);
    EXPECT_THAT(warnings(), testing::Contains(HasSubstr(name + "' seems cut short")));
  }
}

TEST_F(Files, WithAPatchedUpFrameSaySoAtAnyThreadCount) {
  std::string bytes = read_bytes(write_sliding_clip(folder, "a.mp4"));
  const Words places = words(ffprobe(folder, "-show_entries packet=pos a.mp4"));
  const std::size_t half = (std::stoul(places.at(26)) - std::stoul(places.at(25))) / 2;
  write_bytes(folder / "a.mp4", bytes.replace(std::stoul(places.at(25)) + half, half, half, '\xFF'));
  for (int threads = 1; threads <= 8; ++threads) {
    EXPECT_EQ(frames_of("a.mp4", {.threads = threads}).size(), 120);
    EXPECT_THAT(warnings(), testing::AllOf(testing::SizeIs(threads), testing::Each(HasSubstr("damaged near frame"))));
  }
}

TEST_F(Files, ComeThroughAPipe) {
  write_sliding_clip(folder, "a.ts");
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  const Process feeder({"cp", folder / "a.ts", folder / "pipe"});
  const auto source = open("pipe");
  EXPECT_FALSE(source->info().seekable);
  EXPECT_EQ(read_to_end(*source).size(), 120);
  EXPECT_THAT([&] { source->seek(0); }, throws_input_error("cannot go back"));
}

TEST_F(Files, WithoutFootageAreRefused) {
  ffmpeg(folder,
         "-f lavfi -i sine=d=0.2 -f lavfi -i color=s=16x16:d=0.04 -c:v png -map 0 -map 1 "
         "-disposition:v attached_pic song.flac");
  EXPECT_THAT([&] { return open("song.flac"); }, throws_input_error("holds no video"));
  std::string notes;
  for (int line = 0; line < 100; ++line) notes += "These are the notes on the footage.\n";
  write_bytes(folder / "notes.txt", notes);
  EXPECT_THAT([&] { return open("notes.txt"); }, throws_input_error("notes.txt"));
  ffmpeg(folder, "-f lavfi -i color=s=8200x16:d=0.04 -c:v ffv1 wide.mkv");
  EXPECT_THAT([&] { return open("wide.mkv"); }, throws_input_error("8200x16"));
}

using Folders = MediaTest;

std::string grey_dot(int level, int side = 1) {
  return fmt::format("P5 {0} {0} 255\n{1}", side,
                     std::string(static_cast<std::size_t>(side) * side, static_cast<char>(level)));
}

std::vector<int> levels_of(const std::vector<Frame>& frames) {
  std::vector<int> levels(frames.size());
  std::ranges::transform(frames, levels.begin(), [](const Frame& frame) { return colour_at(frame, 0, 0)[0]; });
  return levels;
}

TEST_F(Folders, ComeInNaturalOrderAtTheGivenRate) {
  int level = 0;
  for (const char* name :
       {"50%d.pgm", "a1b2.pgm", "a1b10.pgm", "A2.PGM", "a009.pgm", "a10.pgm", "a99999999999999999999.pgm"}) {
    write_bytes(folder / "in/" + name, grey_dot(++level));
  }
  for (const char* stray : {"Thumbs.db", "._a3.pgm", "tracks.csv", "deeper.png/a4.pgm"}) {
    write_bytes(folder / "in/" + stray, grey_dot(99));
  }
  EXPECT_THAT(levels_of(frames_of("in")), ElementsAre(1, 2, 3, 4, 5, 6, 7));
  EXPECT_DOUBLE_EQ(frames_of("in").at(3).time_s, 0.1);
  EXPECT_DOUBLE_EQ(frames_of("in", {.fps = 2}).at(3).time_s, 1.5);
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(Folders, SurviveABadImageAndOneOfAnotherSize) {
  write_bytes(folder / "in/1.pgm", grey_dot(10, 16));
  write_bytes(folder / "in/2.png", "not an image");
  write_bytes(folder / "in/3.pgm", grey_dot(30, 24));
  const std::vector<Frame> frames = frames_of("in");
  EXPECT_THAT(levels_of(frames), ElementsAre(10, 10, 30));
  EXPECT_EQ(frames.at(2).image.width, 16);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("2.png"), HasSubstr("24x24")));
}

TEST_F(Folders, WithoutImagesAreRefused) {
  EXPECT_THAT([&] { return open(""); }, throws_input_error("holds no images"));
}

}  // namespace
}  // namespace saccade::test
