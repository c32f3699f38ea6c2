#include <gmock/gmock.h>

#include <functional>
#include <saccade/cuda_status.hpp>

#include "fixture.hpp"

namespace saccade::test {
namespace {

class Arguments : public testing::Test {
 protected:
  static void expect_refusal(const std::function<void()>& call, const std::string& words) {
    EXPECT_THAT(call, testing::ThrowsMessage<InputError>(testing::HasSubstr(words)));
  }

  template <class T>
  static Placed<T> on_host(int width, int height) {
    return {Table<T>(width, height), Layout::aligned, Memory::host};
  }

  Primitives primitives{1};
  Placed<std::uint8_t> frame = on_host<std::uint8_t>(300, 20);
  Placed<std::uint8_t> patch = on_host<std::uint8_t>(6, 6);
};

TEST_F(Arguments, APatternMustBeGreyAndFit) {
  const auto search = [&](const Image& image, const Image& pattern) {
    return [&, image, pattern] { std::ignore = primitives.best_match(image, pattern); };
  };
  expect_refusal(search(patch.image(), frame.image()), "width must be from 1 to 6, not 300");
  expect_refusal(search(frame.image(), frame.image()), "width must be from 1 to 256, not 300");
  expect_refusal(search(frame.image(3), patch.image()), "not bgr");
  expect_refusal(search(frame.image(), {}), "0x0");
  Image elsewhere = patch.image();
  elsewhere.memory = Memory::device;
  expect_refusal(search(frame.image(), elsewhere), "same kind of memory");
  expect_refusal([&] { std::ignore = primitives.best_textured_match(frame.image(), patch.image(), -1); }, "not -1");
}

TEST_F(Arguments, AGridMustSuitItsResult) {
  const auto costs = on_host<std::uint32_t>(295, 15);
  const auto with = [&](auto member, auto value) {
    Grid<std::uint32_t> grid = costs.grid();
    grid.*member = value;
    return [&, grid] { primitives.ssd_map(frame.image(), patch.image(), grid); };
  };
  using Costs = Grid<std::uint32_t>;
  expect_refusal(with(&Costs::width, 294), "must be 295x15, not 294x15");
  expect_refusal(with(&Costs::data, nullptr), "is null");
  expect_refusal(with(&Costs::pitch, 295), "its rows take 1180");
  expect_refusal(with(&Costs::pitch, 1181), "multiples of 4");
  expect_refusal(with(&Costs::memory, Memory::device), "same kind of memory");
}

TEST_F(Arguments, EveryWindowNeedsRoomForItsResult) {
  const auto sums = on_host<std::uint32_t>(7, 7);
  const auto squares = on_host<std::uint64_t>(7, 7);
  const std::array<Rectangle, 2> windows{};
  expect_refusal([&] { primitives.filter_variance(sums.grid(), squares.grid(), windows, 0, {}); }, "2 windows");
  expect_refusal([&] { primitives.integrate(frame.image(), sums.grid(), squares.grid()); }, "must be 301x21");
}

TEST_F(Arguments, BlockMatchingNeedsLikeImagesAndRadiiInRange) {
  const auto motion = on_host<Motion>(6, 6);
  const auto match = [&](const Image& to, int patch_radius, int search_radius) {
    return [=, this] { primitives.match_blocks(patch.image(), to, patch_radius, search_radius, motion.grid()); };
  };
  expect_refusal(match(frame.image(), 1, 1), "6x6 and 300x20");
  expect_refusal(match(patch.image(3), 1, 1), "both grey, both bgr or both rgb");
  expect_refusal(match(patch.image(), max_patch_radius + 1, 1), "patch radius must be from 0 to 7");
  expect_refusal(match(patch.image(), 1, -1), "search radius must be from 0 to 32");
}

TEST_F(Arguments, TheBoxFilterNeedsARadiusInRangeAndAnotherBuffer) {
  const auto blurred = on_host<std::uint8_t>(6, 6);
  expect_refusal([&] { primitives.box_filter(patch.image(), max_box_radius + 1, blurred.grid()); }, "from 0 to 1024");
  expect_refusal([&] { primitives.box_filter(patch.image(), 1, patch.grid()); }, "in place");
  Image huge = patch.image();
  huge.height = max_image_side + 1;
  expect_refusal([&] { primitives.box_filter(huge, 1, blurred.grid()); }, "from 1 to 8192");
}

TEST_F(Arguments, DeviceMemoryWithoutAGpuSaysWhy) {
  const CudaStatus status = cuda_status();
  if (status.available) GTEST_SKIP() << "there is a GPU";
  Image image = patch.image();
  image.memory = Memory::device;
  EXPECT_THAT([&] { std::ignore = primitives.best_match(image, image); },
              testing::ThrowsMessage<DeviceError>(testing::HasSubstr(status.detail)));
}

}  // namespace
}  // namespace saccade::test
