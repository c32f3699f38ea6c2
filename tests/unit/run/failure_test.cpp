#include <gmock/gmock.h>

#include "run/run.hpp"
#include "support/backends.hpp"
#include "support/scratch_folder.hpp"

#if SACCADE_HAS_CUDA
#include "cuda/resources.hpp"
#endif

namespace saccade::test {
namespace {

using testing::HasSubstr;

struct Saboteur final : Sink {
  std::function<void()> sabotage;

  explicit Saboteur(std::function<void()> action) : sabotage(std::move(action)) {}
  void add(const Frame& frame, std::span<const Observation> /*rows*/) override {
    if (frame.index == 9) sabotage();
  }
};

/// Tracks and records the demo, and calls `sabotage` after frame 9.
class FailingRun : public testing::Test {
 protected:
  std::string failure_of(Backend backend, const std::function<void()>& sabotage) {
    Saboteur saboteur(sabotage);
    saccade::Run run({.source = "demo",
                      .end = Position{.frame = 30},
                      .settings = {.backend = backend, .tuning = {}},
                      .out = {.path = folder / "a.xml"},
                      .record = {.path = folder / "a.mp4"}});
    run.add_sink(saboteur);
    try {
      run.execute();
    } catch (const DeviceError& error) {
      return error.what();
    }
    return "nothing failed";
  }

  void expect_ten_frames_kept(const std::string& message) {
    EXPECT_THAT(message, HasSubstr("the tracks and the recording up to frame 9 are kept"));
    EXPECT_THAT(read_bytes(folder / "a.xml"), HasSubstr("frame=\"9\""));
    const auto recording = open_source(folder / "a.mp4");
    recording->seek(9);
    EXPECT_TRUE(recording->read());
    EXPECT_FALSE(recording->read());
  }

  ScratchFolder folder;
};

TEST_F(FailingRun, KeepsWhatWasDone) {
  const std::string message = failure_of(Backend::cpu, [] { throw DeviceError("it broke"); });
  EXPECT_THAT(message, testing::StartsWith("it broke"));
  expect_ten_frames_kept(message);
}

TEST(StoppedRun, KeepsWhatWasTrackedThoughItDrawsAfterwards) {
  const ScratchFolder folder;
  RunSpec spec{.source = "demo",
               .settings = {.backend = Backend::cpu, .tuning = {}},
               .out = {.path = folder / "a.csv"},
               .record = {.path = folder / "a.mp4"}};
  spec.measuring = [](Measuring& measuring, const MeasureScope&) { measuring.drawing.path = true; };
  saccade::Run run(spec);
  run.execute([](std::int64_t done, std::int64_t /*total*/) { return done < 5; });
  EXPECT_FALSE(run.is_complete());
  EXPECT_EQ(run.recording().value().frames, 6);
  EXPECT_THAT(read_bytes(folder / "a.csv"), HasSubstr("\n5,"));
}

#if SACCADE_HAS_CUDA
class FailingGpuRun : public FailingRun {
 protected:
  void SetUp() override { require_gpu(); }
};

TEST_F(FailingGpuRun, KeepsWhatWasDoneWhenMemoryRunsOut) {
  const std::string message =
      failure_of(Backend::cuda, [] { std::ignore = cuda::make_device_array<char>(std::size_t{1} << 50); });
  EXPECT_THAT(message, testing::StartsWith("the GPU is out of memory"));
  expect_ten_frames_kept(message);
}
#endif

}  // namespace
}  // namespace saccade::test
