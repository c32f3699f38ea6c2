#pragma once

#include "fixture.hpp"

namespace saccade::test {

/// Whether the variance in a small window is at least `least`, from the deviations of its pixels from their mean.
/// The deviations are multiplied by the number of pixels, which keeps them whole.
[[nodiscard]] inline bool naive_has_variance(const Picture& picture, const Rectangle& window, int least) {
  const Picture part = cut(picture, window);
  const std::int64_t count = std::ssize(part.values);
  std::int64_t sum = 0;
  for (const int pixel : part.values) sum += pixel;
  std::int64_t deviations = 0;
  for (const int pixel : part.values) deviations += (pixel * count - sum) * (pixel * count - sum);
  return deviations >= count * count * count * least;
}

}  // namespace saccade::test
