#include <tiffio.h>

#include <algorithm>
#include <cstring>

#include "fixture.hpp"

namespace saccade::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Stack {
  const char* title = "";
  int bits = 8;
  double step = 1;  ///< Between the levels of the ramp.
  double first = 0;
  int number = SAMPLEFORMAT_UINT;
  const char* mode = "w";
  int compression = COMPRESSION_NONE;
  int planes = 1;  ///< Three are RGB, stored apart.
  bool tiled = false;
  int orientation = ORIENTATION_TOPLEFT;
};

constexpr int stack_width = 40, stack_height = 20, stack_pages = 6;

/// Rises to the right, and by five columns' worth on each page.
std::vector<std::uint8_t> ramp_row(const Stack& stack, int page, int left, int count) {
  std::vector<std::uint8_t> row(count * stack.bits / 8);
  for (int x = 0; x < count; ++x) {
    const double level = stack.first + stack.step * (1 + left + x + 5 * page);
    const auto whole = static_cast<std::int32_t>(level);
    const auto real = static_cast<float>(level);
    if (stack.number == SAMPLEFORMAT_IEEEFP) {
      std::memcpy(&row[x * sizeof real], &real, sizeof real);
    } else if (stack.bits % 8 == 0) {
      std::memcpy(&row[x * stack.bits / 8], &whole, stack.bits / 8);
    } else {
      for (int bit = 0, at = x * stack.bits; bit < stack.bits; ++bit, ++at) {
        row[at / 8] |= (whole >> (stack.bits - 1 - bit) & 1) << (7 - at % 8);
      }
    }
  }
  return row;
}

void write_samples(TIFF* file, const Stack& stack, int page, int plane) {
  constexpr int side = 32;
  for (int y = 0; !stack.tiled && y < stack_height; ++y) {
    TIFFWriteScanline(file, ramp_row(stack, page, 0, stack_width).data(), y, plane);
  }
  for (int left = 0; stack.tiled && left < stack_width; left += side) {
    std::vector<std::uint8_t> tile;
    for (int y = 0; y < side; ++y) std::ranges::copy(ramp_row(stack, page, left, side), std::back_inserter(tile));
    TIFFWriteTile(file, tile.data(), left, 0, 0, plane);
  }
}

/// A thumbnail comes after the first page.
void write_stack(const std::string& path, const Stack& stack) {
  TIFF* file = TIFFOpen(path.c_str(), stack.mode);
  for (int entry = 0; entry <= stack_pages; ++entry) {
    const std::vector<std::pair<int, int>> tags{
        {TIFFTAG_SUBFILETYPE, entry == 1 ? FILETYPE_REDUCEDIMAGE : 0},
        {TIFFTAG_IMAGEWIDTH, stack_width},
        {TIFFTAG_IMAGELENGTH, stack_height},
        {TIFFTAG_BITSPERSAMPLE, stack.bits},
        {TIFFTAG_SAMPLESPERPIXEL, stack.planes},
        {TIFFTAG_SAMPLEFORMAT, stack.number},
        {TIFFTAG_COMPRESSION, stack.compression},
        {TIFFTAG_ORIENTATION, stack.orientation},
        {TIFFTAG_PHOTOMETRIC, stack.planes == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK},
        {TIFFTAG_PLANARCONFIG, stack.planes == 3 ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
        {stack.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, stack.tiled ? 32 : 8}};
    for (const auto& [tag, value] : tags) TIFFSetField(file, tag, value);
    if (stack.tiled) TIFFSetField(file, TIFFTAG_TILEWIDTH, 32);
    for (int plane = 0; plane < stack.planes; ++plane) write_samples(file, stack, std::max(0, entry - 1), plane);
    TIFFWriteDirectory(file);
  }
  TIFFClose(file);
}

using Stacks = MediaTest;

TEST_F(Stacks, OfEveryLayoutGiveAFrameAPageWithTheirTexture) {
  for (const Stack& stack :
       std::vector<Stack>{{"8 bits", 8, 3.4},
                          {"8 bits in colour", 8, 3.4, 0, SAMPLEFORMAT_UINT, "w", COMPRESSION_LZW, 3},
                          {"16 bits", 16, 870},
                          {"dim, BigTIFF, big-endian", 16, 4, 100, SAMPLEFORMAT_UINT, "w8b", COMPRESSION_ADOBE_DEFLATE},
                          {"signed", 16, 4, -100, SAMPLEFORMAT_INT},
                          {"colour tiles", 16, 10, 0, SAMPLEFORMAT_UINT, "w", COMPRESSION_LZW, 3, true},
                          {"packed", 12, 3, 500},
                          {"32 bits", 32, 1000},
                          {"degrees", 32, 0.01, 36.5, SAMPLEFORMAT_IEEEFP}}) {
    write_stack(folder / "a.tif", stack);
    const std::vector<Frame> frames = frames_of("a.tif", {.fps = 2});
    ASSERT_EQ(frames.size(), stack_pages) << stack.title;
    EXPECT_EQ(frames[5].time_s, 2.5);
    const auto at = [&](int page, int x) { return colour_at(frames[page], x, stack_height - 1); };
    EXPECT_NEAR(at(2, 38)[0] - at(2, 2)[0], 36 * 3.4, 10) << stack.title;
    EXPECT_EQ(at(0, 35), at(5, 10)) << stack.title;
    const auto source = open("a.tif");
    source->seek(4);
    EXPECT_TRUE(bytes_of(source->read().value()) == bytes_of(frames[4])) << stack.title;
  }
  EXPECT_THAT(warnings(), testing::IsEmpty());
}

TEST_F(Stacks, AreTurnedUpright) {
  for (const int bits : {8, 16}) {
    write_stack(folder / "a.tif", {.bits = bits, .step = 3, .orientation = ORIENTATION_LEFTBOT});
    const Frame frame = frames_of("a.tif").at(0);
    ASSERT_EQ(frame.image.height, stack_width);
    EXPECT_GT(colour_at(frame, 0, 0)[0], colour_at(frame, 0, stack_width - 1)[0] + 100);
  }
}

TEST_F(Stacks, ThatAreCutShortGiveThePagesThatTheyHave) {
  write_stack(folder / "a.tif", {});
  const std::string whole = read_bytes(folder / "a.tif");
  write_bytes(folder / "a.tif", whole.substr(0, whole.size() - 500));
  EXPECT_EQ(frames_of("a.tif").size(), stack_pages - 1);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("cut short")));
  write_bytes(folder / "a.tif", whole.substr(0, 100));
  EXPECT_THAT([&] { return open("a.tif"); }, throws_input_error("header is damaged"));
}

}  // namespace
}  // namespace saccade::test
