#include "fixture.hpp"

#include <random>

#if SACCADE_HAS_CUDA
#include "cuda/resources.hpp"
#endif

namespace saccade::test {

Picture noise(int width, int height, unsigned seed, int most) {
  Picture picture(width, height);
  std::mt19937 random(seed);
  std::ranges::generate(picture.values, [&] { return random() % (most + 1); });
  return picture;
}

Picture cut(const Picture& picture, const Rectangle& part) {
  Picture result(part.width, part.height);
  for (int y = 0; y < part.height; ++y) std::copy_n(&picture.at(part.x, part.y + y), part.width, &result.at(0, y));
  return result;
}

void paste(const Picture& part, int left, int top, Picture& picture) {
  for (int y = 0; y < part.height; ++y) std::copy_n(&part.at(0, y), part.width, &picture.at(left, top + y));
}

int nearest(const Picture& picture, int channels, int x, int y, int channel) {
  return picture.at(std::clamp(x, 0, picture.width / channels - 1) * channels + channel,
                    std::clamp(y, 0, picture.height - 1));
}

void PrimitivesTest::SetUp() {
  BackendTest::SetUp();
#if SACCADE_HAS_CUDA
  if (GetParam() == Backend::cuda && !IsSkipped() && !HasFatalFailure()) stream_ = cuda::make_stream();
#endif
}

}  // namespace saccade::test
