#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <fstream>
#include <random>

#include "io/text.hpp"
#include "support/backends.hpp"
#include "support/clips.hpp"
#include "support/workbench_driver.hpp"

#if SACCADE_HAS_CUDA
#include "cuda/check.hpp"
#endif

namespace saccade::test {
namespace {

using namespace workbench;

/// In mebibytes.
struct Footprint {
  double heap = 0;  ///< 0 under a sanitizer, which has its own allocator and looks for leaks itself.
  double resident = 0;
  double device = 0;
};

Footprint measure([[maybe_unused]] Backend backend) {
  constexpr double mebibyte = 1 << 20;
  malloc_trim(0);
  const struct mallinfo2 heap = mallinfo2();
  double pages = 0, resident_pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> resident_pages;
  std::size_t free = 0, total = 0;
#if SACCADE_HAS_CUDA
  if (backend == Backend::cuda) cuda::check(cudaMemGetInfo(&free, &total));
#endif
  return {(heap.uordblks + heap.hblkhd) / mebibyte, resident_pages * getpagesize() / mebibyte,
          (total - free) / mebibyte};
}

/// Uses the workbench as a restless person would. SACCADE_SOAK_FRAMES makes it as long as wanted.
class Soak : public BackendTest {
 protected:
  /// Seeks, adds a target, removes some, and plays to the end, now and then with a recording. Returns how many frames
  /// the new target was tracked on.
  int play_an_episode(WorkbenchDriver& driver) {
    const int start = static_cast<int>(random_() % (SlidingClip::frames - 1));
    driver.ask(Seek{start});
    const TargetId newest = driver.state()->next_id;
    Box box = SlidingClip::box(start);
    if (random_() % 2 == 0) box = {random_() % 250 + 0.5F, random_() % 170 + 0.5F, 16.F + random_() % 50, 40};
    driver.ask(project::Place{newest, start, box});
    const auto before = driver.state();
    for (const auto& [id, target] : before->document.targets) {
      if (id != newest && random_() % 2 == 0) driver.ask(project::Delete{id});
    }
    const bool recording = random_() % 4 == 0;
    if (recording) driver.ask(Record{{.path = folder_ / "take.mp4", .encoder_options = "preset=ultrafast"}});
    driver.ask(Play{});
    driver.wait_until([](const Snapshot& now) { return !now.playing && !now.job; });
    if (recording) driver.ask(StopRecording{});
    driver.wait_until([](const Snapshot& now) { return now.recording.empty() && !now.job; });
    return driver.state()->document.find(newest)->rows.last_until().value() - start;
  }

  ScratchFolder folder_;
  std::mt19937 random_{1};
};
SACCADE_TEST_ON_BOTH_BACKENDS(Soak);

TEST_P(Soak, MemoryStaysFlat) {
  constexpr int report_interval = 10'000;
  const char* wanted = std::getenv("SACCADE_SOAK_FRAMES");
  const int frames = wanted != nullptr ? number<int>(wanted).value() : 800;
  WorkbenchDriver driver({{.source = write_sliding_clip(folder_, "clip.mp4"),
                           .settings = {.backend = GetParam(), .tuning = {.particles = 256}}}});
  driver.ask(SetPlayback{.speed = 0});

  // Caches and pools fill in the first half, and the second must not need more.
  std::array<Footprint, 2> peaks;
  for (int done = 0; done < frames;) {
    Footprint& peak = peaks[2 * done < frames ? 0 : 1];
    const int tracked = play_an_episode(driver);
    ASSERT_GT(tracked, 0);
    ASSERT_EQ(driver.errors(), "");
    done += tracked;
    const Footprint now = measure(GetParam());
    peak = {std::max(peak.heap, now.heap), std::max(peak.resident, now.resident), std::max(peak.device, now.device)};
    if (done % report_interval >= tracked) continue;
    std::cout << fmt::format("MiB after {} frames: heap {:.1f}, resident {:.1f}, device {}\n", done, now.heap,
                             now.resident, now.device)
              << std::flush;
  }
  const auto& [first, second] = peaks;
  fmt::print("peak MiB in the two halves of {} frames: heap {:.1f}, {:.1f}; resident {:.1f}, {:.1f}; device {}, {}\n",
             frames, first.heap, second.heap, first.resident, second.resident, first.device, second.device);
  EXPECT_EQ(driver.state()->backend, GetParam());
  EXPECT_LE(second.heap, first.heap + 8);
  EXPECT_LE(second.device, first.device + 32);
  EXPECT_TRUE(first.heap == 0 || second.resident <= first.resident + 24);
}

}  // namespace
}  // namespace saccade::test
