#include <atomic>
#include <cstdlib>
#include <saccade/tracker.hpp>

#include "fixture.hpp"

#if SACCADE_HAS_CUDA
#include "cuda/resources.hpp"
#endif

namespace {

std::atomic<int> allocations = 0;

}  // namespace

// Not inlined, or GCC would take free() for a mismatch with operator new.
[[gnu::noinline]] void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {
  ++allocations;
  return std::malloc(bytes);
}

[[gnu::noinline]] void* operator new(std::size_t bytes) {
  if (void* memory = operator new(bytes, std::nothrow)) return memory;
  throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

namespace saccade::test {
namespace {

/// Runs `work`. On the GPU it goes through a captured graph, which fails if it allocates or leaves its stream.
template <class Work>
void run_captured([[maybe_unused]] Stream stream, const Work& work) {
#if SACCADE_HAS_CUDA
  if (stream.handle != nullptr) {
    cuda::check(cudaStreamBeginCapture(cuda::native(stream), cudaStreamCaptureModeGlobal));
    work();
    cudaGraph_t graph = nullptr;
    cuda::check(cudaStreamEndCapture(cuda::native(stream), &graph));
    const cuda::Owned<cudaGraph_t, cudaGraphDestroy> graph_owner(graph);
    cudaGraphExec_t runnable = nullptr;
    cuda::check(cudaGraphInstantiate(&runnable, graph));
    const cuda::Owned<cudaGraphExec_t, cudaGraphExecDestroy> runnable_owner(runnable);
    cuda::check(cudaGraphLaunch(runnable, cuda::native(stream)));
    return;
  }
#endif
  work();
}

class SteadyState : public PrimitivesTest {};

TEST_P(SteadyState, RepeatedCallsAllocateNothingAndGiveTheSameResults) {
  constexpr int width = 40;
  constexpr int height = 150;
  const auto image = place(noise(width, height, 1));
  const auto pattern = place(noise(9, 9, 2));
  const auto sums = room<std::uint32_t>(width + 1, height + 1);
  const auto squares = room<std::uint64_t>(width + 1, height + 1);
  const auto windows = place(Table<Rectangle>(5, 1, {1, 2, 9, 9}));
  const auto keep = room<std::uint8_t>(5, 1);
  const auto motion = room<Motion>(width, height);
  const auto blurred = room<std::uint8_t>(width, height);
  const std::array costs{room<std::uint32_t>(width - 8, height - 8), room<std::uint32_t>(width - 8, height - 8)};
  const auto queue_all = [&](int round) {
    primitives.ssd_map(image.image(), pattern.image(), costs.at(round).grid(), stream());
    primitives.integrate(image.image(), sums.grid(), squares.grid(), stream());
    primitives.filter_variance(sums.grid(), squares.grid(), windows.first_row(), 1, keep.first_row(), stream());
    primitives.match_blocks(image.image(), image.image(), 1, 1, motion.grid(), stream());
    for (const int radius : {2, 30}) primitives.box_filter(image.image(), radius, blurred.grid(), stream());
  };
  const auto search = [&] { return primitives.best_textured_match(image.image(), pattern.image(), 1, stream()); };

  const int at_start = allocations;
  queue_all(0);
  const auto first = search();
  const int when_warm = allocations;
  run_captured(stream(), [&] { queue_all(1); });
  const auto second = search();
  EXPECT_EQ(allocations, when_warm);
  EXPECT_GT(when_warm, at_start) << "allocations are not being counted";
  EXPECT_EQ(first, second);
  EXPECT_TRUE(same(costs[1].read(), costs[0].read()));
}

TEST_P(SteadyState, TheTrackerAllocatesNothingWhileItFollowsOrSearches) {
  Picture shown(320, 240, 128);
  const auto hidden = place(shown);
  paste(noise(32, 32, 1), 40, 60, shown);
  paste(noise(32, 32, 2), 200, 120, shown);
  const auto image = place(shown);
  Tracker tracker({.backend = GetParam(), .threads = 2, .tuning = {}});
  tracker.add(image.image(), {40, 60, 32, 32}, stream());
  tracker.add(image.image(), {200, 120, 32, 32}, stream());
  const auto state_after = [&](int frames, const Image& frame) {
    while (--frames > 0) tracker.update(frame, stream());
    return tracker.update(frame, stream()).front().state;
  };

  state_after(1, image.image());
  const int when_warm = allocations;
  const TrackState following = state_after(10, image.image());
  const TrackState searching = state_after(30, hidden.image());
  EXPECT_EQ(allocations, when_warm);
  EXPECT_EQ(following, TrackState::tracking);
  EXPECT_EQ(searching, TrackState::lost);
}

SACCADE_TEST_ON_BOTH_BACKENDS(SteadyState);

}  // namespace
}  // namespace saccade::test
