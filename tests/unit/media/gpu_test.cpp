#include <future>

#include "fixture.hpp"
#include "media/recorder.hpp"
#include "support/backends.hpp"

#if SACCADE_HAS_CUDA
#include "cuda/check.hpp"

namespace saccade::test {
namespace {

/// The clips are made by Recorder, so that these tests run on a GPU host that has no ffmpeg program.
class GpuDecoding : public MediaTest {
 protected:
  void SetUp() override { require_gpu(); }

  void record_demo(const std::string& name, const std::string& encoder) {
    const auto demo = open_source("demo");
    Recorder recorder({.path = folder / name, .encoder = encoder}, demo->info());
    for (int i = 0; i < frame_count; ++i) recorder.write(demo->read().value(), {});
    recorder.finish();
  }

  static cudaMemoryType memory_of(const Frame& frame) {
    cudaPointerAttributes attributes{};
    cuda::check(cudaPointerGetAttributes(&attributes, frame.image.planes[0].data));
    return attributes.type;
  }

  static constexpr int frame_count = 70;
};

TEST_F(GpuDecoding, OnTheCpuGoesStraightToPinnedMemory) {
  record_demo("a.mp4", "libx264");
  const std::vector<Frame> usual = frames_of("a.mp4");
  const std::vector<Frame> pinned = frames_of("a.mp4", {.pinned = true});
  ASSERT_EQ(pinned.size(), frame_count);
  for (int i = 0; i < frame_count; ++i) {
    EXPECT_EQ(memory_of(pinned[i]), cudaMemoryTypeHost);
    EXPECT_TRUE(bytes_of(pinned[i]) == bytes_of(usual[i])) << i;
  }
}

TEST_F(GpuDecoding, WithNvdecLeavesTheSamePixelsOnTheDevice) {
  record_demo("a.mp4", "libx264");
  const std::vector<Frame> usual = frames_of("a.mp4");
  const auto source = open("a.mp4", {.decoder = Decoder::nvdec, .pinned = true});
  std::vector<Frame> decoded = read_to_end(*source);
  ASSERT_EQ(decoded.size(), frame_count);
  for (const int index : {65, 7}) {
    source->seek(index);
    decoded[index] = source->read().value();
  }
  for (int i = 0; i < frame_count; ++i) {
    EXPECT_EQ(memory_of(decoded[i]), cudaMemoryTypeDevice);
    EXPECT_EQ(difference(FramePool().on_host(decoded[i]), usual[i]), 0) << i;
  }
  EXPECT_THAT(warnings(), testing::IsEmpty());
}

TEST_F(GpuDecoding, SeveralNvdecDecodersAtOnceGiveTheSamePixels) {
  record_demo("a.mp4", "libx264");
  const std::vector<Frame> usual = frames_of("a.mp4");
  const auto decode = [&] {
    return read_to_end(*open_source(folder / "a.mp4", {.decoder = Decoder::nvdec, .pinned = true}));
  };
  std::vector<std::future<std::vector<Frame>>> decoders(6);
  for (auto& decoder : decoders) decoder = std::async(std::launch::async, decode);
  for (auto& decoder : decoders) {
    const std::vector<Frame> decoded = decoder.get();
    ASSERT_EQ(decoded.size(), frame_count);
    for (int i = 0; i < frame_count; ++i) {
      EXPECT_EQ(memory_of(decoded[i]), cudaMemoryTypeDevice);
      EXPECT_EQ(difference(FramePool().on_host(decoded[i]), usual[i]), 0) << i;
    }
  }
}

TEST_F(GpuDecoding, FallsBackAndSaysSoWhereNvdecLacksTheCodec) {
  record_demo("a.mkv", "ffvhuff");
  EXPECT_EQ(frames_of("a.mkv", {.decoder = Decoder::nvdec, .pinned = true}).size(), frame_count);
  EXPECT_THAT(warnings(), testing::ElementsAre(testing::HasSubstr("NVDEC cannot decode")));
}

TEST_F(GpuDecoding, FallsBackWhereTheCardLacksAv1) {
  using namespace std::string_literals;
  // Two grey frames of 16x16, which is too small for the cards that do have AV1.
  write_bytes(folder / "a.obu",
              "\x12\x00\x0A\x0A\x00\x00\x00\x01\x9F\xF9\xFF\xF3\x00\x80\x32\x0B\x10\x00\xB4\x00\x00\x02\x40\x00"
              "\x00\x00\x6C\x12\x00\x32\x12\x30\x03\xC0\x80\x00\x00\x06\xC0\x00\x00\x02\x80\x00\x00\x80\x00\x76"
              "\x90"s);
  EXPECT_EQ(frames_of("a.obu", {.decoder = Decoder::nvdec, .pinned = true}).size(), 2);
  EXPECT_THAT(warnings(), testing::ElementsAre(testing::HasSubstr("NVDEC cannot decode")));
}

}  // namespace
}  // namespace saccade::test
#endif
