#include "run/frame_store.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <random>

#include "run/memory_loan.hpp"
#include "support/clips.hpp"

namespace saccade::test {
namespace {

using project::FrameStore;

/// Claims to be 1080p, and counts what a decoder would do. Its frames have no pixels.
class CountingVideo final : public Source {
 public:
  static constexpr int frames = 1000;
  static constexpr std::int64_t frame_bytes = 4 << 20;  ///< In whole huge pages.

  explicit CountingVideo(int group) : group_(group) {}

  [[nodiscard]] SourceInfo info() const override {
    SourceInfo info{.name = {}, .format = {}, .width = 1920, .height = 1080, .frame_count = frames};
    info.count_is_exact = info.seekable = true;
    return info;
  }
  std::optional<Frame> read() override {
    if (wanted_ >= frames) return std::nullopt;
    if (wanted_ < next_ || decodes_from(wanted_) > next_) next_ = decodes_from(wanted_);
    decoded += wanted_ + 1 - next_;
    next_ = wanted_ + 1;
    most_held = std::max(most_held, pixels_.use_count());
    return Frame{{1920, 1080, PixelFormat::i420, {}}, wanted_++, 0, pixels_};
  }
  void seek(std::int64_t index) override { wanted_ = index; }
  std::int64_t decodes_from(std::int64_t index) override { return index - index % group_; }

  std::int64_t decoded = 0;
  long most_held = 0;

 private:
  int group_;
  std::int64_t wanted_ = 0;
  std::int64_t next_ = 0;
  std::shared_ptr<int> pixels_ = std::make_shared<int>();
};

struct CountedStore {
  explicit CountedStore(int group) : frames(std::make_unique<CountingVideo>(group)) {}

  void walk(int from, int to) {
    const int direction = to < from ? -1 : 1;
    for (; from != to; from += direction) {
      ASSERT_EQ(frames.step_to(from, from + direction).value().index, from + direction);
      ASSERT_TRUE(frames.holds(from));
    }
  }

  FrameStore frames;
  CountingVideo& video = static_cast<CountingVideo&>(frames.source());
};

TEST(FrameStore, DecodesEachFrameOnceOnTheWayBack) {
  for (const int group : {1, 12, 100}) {
    CountedStore store(group);
    store.walk(999, 0);
    EXPECT_LE(store.video.decoded, 1000 + group) << group;  // The jump to the end has passed over one group.
    EXPECT_LE(store.video.most_held, std::max(group, 30) + 18) << group;
  }
}

TEST(FrameStore, TurnsRoundOnTheFramesThatItHasJustRead) {
  CountedStore store(50);
  ASSERT_TRUE(store.frames.at(0));
  store.frames.expect_turn_at(999);
  store.walk(0, 999);
  store.walk(999, 0);
  store.walk(0, 999);
  EXPECT_LE(store.video.decoded, 3000 - 200);
}

TEST(FrameStore, DecodesNothingBeforeTheEndOfTheWayBack) {
  CountedStore store(100);
  store.frames.expect_none_before(280);
  store.walk(350, 280);
  EXPECT_EQ(store.video.decoded, 51 + 50 + 100);
  EXPECT_FALSE(store.frames.holds(279));
  store.walk(280, 270);
}

TEST(FrameStore, StaysWithinWhatTheProcessCanLend) {
  MemoryLoan others;
  const int all = MemoryLoan().borrow(1'000'000, CountingVideo::frame_bytes);
  ASSERT_EQ(others.borrow(all - 40, CountingVideo::frame_bytes), all - 40);
  {
    CountedStore store(500);
    store.walk(999, 0);
    EXPECT_GE(store.video.most_held, 30 + 40);
    EXPECT_LE(store.video.most_held, 30 + 40 + 3);  // The video counts itself and two copies.
    EXPECT_EQ(others.borrow(1, CountingVideo::frame_bytes), 0);
  }
  EXPECT_EQ(others.borrow(100, CountingVideo::frame_bytes), 40);
}

TEST(FrameStore, LeavesTheSourceAloneForAFewStepsBack) {
  CountedStore store(250);
  store.walk(0, 200);
  store.walk(200, 190);
  store.walk(190, 300);
  store.frames.keep_behind(100);
  store.walk(300, 450);
  store.walk(450, 350);
  store.walk(350, 499);
  EXPECT_EQ(store.video.decoded, 500);
}

TEST(FrameStore, ScrubsBackWithoutDecodingAGroupAgain) {
  CountedStore store(100);
  for (int index = 999; index >= 0; index -= 7) ASSERT_EQ(store.frames.at(index).value().index, index);
  EXPECT_LE(store.video.decoded, 1100);
}

TEST(FrameStore, GivesThePixelsOfPlayingOnAnyWalk) {
  const ScratchFolder folder;
  const std::string clip = write_sliding_clip(folder, "a.mp4", "-vf loop=2:120 -x264-params keyint=110:scenecut=0");
  const auto row_of = [](const Frame& frame) {
    const std::uint8_t* row = frame.image.planes[0].data + 120 * frame.image.planes[0].pitch;
    return std::string(row, row + frame.image.width);
  };
  std::vector<std::string> played;
  for (const auto source = open_source(clip); const std::optional<Frame> frame = source->read();)
    played.push_back(row_of(*frame));
  ASSERT_EQ(played.size(), 360);
  for (const int threads : {0, 1}) {
    FrameStore frames(open_source(clip, {.threads = threads}));
    std::mt19937 random(3);
    for (int leg = 0, index = 359; leg < 16; ++leg) {
      const int stride = std::array{-1, -1, -9, 1, 5, -70, 130}[random() % 7];
      for (auto steps = std::abs(stride) > 9 ? 1 : random() % 150; steps > 0; --steps) {
        index = (index + stride + 360) % 360;
        ASSERT_EQ(row_of(frames.at(index).value()), played[index]) << index;
      }
    }
  }
}

}  // namespace
}  // namespace saccade::test
