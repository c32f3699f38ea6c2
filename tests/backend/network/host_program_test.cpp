#if SACCADE_HAS_CUDA

#include <dlfcn.h>
#include <gmock/gmock.h>

#include <atomic>
#include <saccade/fovea.hpp>
#include <saccade/tracker.hpp>
#include <thread>

#include "cuda/context.hpp"
#include "cuda/resources.hpp"
#include "support/backends.hpp"
#include "support/model.hpp"

// Both trackers inside a program that uses CUDA itself.
namespace saccade::test {
namespace {

class HostProgram : public testing::Test {
 protected:
  void SetUp() override {
    require_gpu();
    if (!IsSkipped()) require_model();
    for (int at = 0; at < side * side; ++at) {
      const bool inside = at % side / 40 == 1 && at / side / 40 == 1;
      pixels_[at] =
          static_cast<std::uint8_t>(inside ? 160 + (at % side / 5 + at / side / 8) % 3 * 40 : 40 + at * 7 % 11);
    }
  }

  /// Each new target makes both trackers put their work together afresh.
  template <class AnyTracker>
  void add_and_follow(AnyTracker& tracker) const {
    const Image image{.width = side, .height = side, .planes = {{{pixels_.data(), side}}}};
    for (int round = 0; round < 4; ++round) {
      tracker.add(image, Box{40, 40, 40, 40});
      EXPECT_NEAR(tracker.update(image).front().box.x, 40, 3);
    }
  }

  static constexpr int side = 128;
  static constexpr Settings on_gpu{.backend = Backend::cuda, .tuning = {}};

 private:
  std::array<std::uint8_t, std::size_t{side} * side> pixels_{};
};

TEST_F(HostProgram, MayWaitForTheWholeDeviceOnAnotherThread) {
  std::atomic<int> failures = 0;
  const std::jthread host([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      failures += cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
      std::this_thread::yield();
    }
  });
  Tracker fast(on_gpu);
  add_and_follow(fast);
  fovea::Tracker both(fovea::Model(model_folder()), on_gpu);
  add_and_follow(both);
  EXPECT_EQ(failures, 0);
}

// The current device is that of the current context, so a second context stands for a second card.
TEST_F(HostProgram, KeepsItsCurrentContextAndDevice) {
  Tracker fast(on_gpu);
  fovea::Tracker both(fovea::Model(model_folder()), on_gpu);
  void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  const auto create = reinterpret_cast<CUresult (*)(CUcontext*, unsigned, CUdevice)>(dlsym(driver, "cuCtxCreate_v2"));
  const auto destroy = reinterpret_cast<CUresult (*)(CUcontext)>(dlsym(driver, "cuCtxDestroy_v2"));
  CUcontext own = nullptr;
  ASSERT_EQ(create(&own, 0, 0), CUDA_SUCCESS);
  add_and_follow(fast);
  add_and_follow(both);
  fast.remove(0);
  both.remove(0);
  EXPECT_EQ(cuda::Context().handle(), own);
  destroy(own);
}

}  // namespace
}  // namespace saccade::test

#endif
