#pragma once

#include <memory>

#include "core/cpu/cpu_engine.hpp"
#include "core/tracking/stages.hpp"
#include "fixture.hpp"

#if SACCADE_HAS_CUDA
#include "cuda/tracking/cuda_engine.hpp"
#endif

namespace saccade::test {

/// Runs a backend's stages, and reads what they left in its memory.
class EngineTest : public TrackerTest {
 protected:
  void SetUp() override {
    TrackerTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    engine = cpu::make_engine(2);
#if SACCADE_HAS_CUDA
    if (GetParam() == Backend::cuda) engine = cuda::make_engine();
#endif
  }

  void start(const Image& image, const Box& box) {
    engine->load(image, {});
    engine->start(0, std::array{tracking::first_state(box, 0)});
  }

  void update(const Image& image) {
    engine->load(image, {});
    engine->submit();
    engine->collect();
  }

  template <class T>
  [[nodiscard]] std::vector<T> read(const T* first, std::size_t count = 1) {
    engine->settled();
    std::vector<T> copy(count);
    engine->copy(copy.data(), first, count * sizeof(T));
    return copy;
  }

  /// Lasts until the next call, as does pyramid().
  [[nodiscard]] const tracking::BoxTarget& target() {
    target_ = read(engine->settled().targets);
    return target_[0];
  }

  [[nodiscard]] tracking::Pyramid pyramid() {
    tracking::Pyramid copy = engine->frame().pyramid;
    pixels_ = read(copy.pixels, copy.pixels_before(copy.levels));
    copy.pixels = pixels_.data();
    return copy;
  }

  std::unique_ptr<tracking::Engine> engine;

 private:
  std::vector<tracking::BoxTarget> target_;
  std::vector<Pixel> pixels_;
};

}  // namespace saccade::test
