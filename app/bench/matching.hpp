#pragma once

#include <opencv2/core.hpp>
#include <saccade/primitives.hpp>

#include "bench/benchmark.hpp"
#include "bench/scene.hpp"

// What the measurements of the primitives share between the backends.
namespace saccade::bench {

[[nodiscard]] Image image_of(const cv::Mat& picture);

template <class T>
[[nodiscard]] Grid<T> grid_of(cv::Mat& values) {
  return {values.ptr<T>(), static_cast<int>(values.cols * values.elemSize() / sizeof(T)), values.rows,
          static_cast<std::ptrdiff_t>(values.step)};
}

[[nodiscard]] bool identical(const cv::Mat& first, const cv::Mat& second);

/// The top-left `side` by `side` pixels of the scene's target, as it first appears.
[[nodiscard]] cv::Mat pattern_of(const Scene& scene, int side);

/// Verifies that a map of costs for that pattern is least at the target.
void verify_least_at_target(const cv::Mat& costs, const Scene& scene, int step);

/// The time to find that pattern among the windows with half its variance or more, beside the time among them all.
/// `frame` gives the scene's frame at a step, in the same memory as `pattern`.
[[nodiscard]] BenchRow time_textured_match(const Scene& scene, const std::function<Image(int)>& frame,
                                           const Image& pattern, Stream stream);

}  // namespace saccade::bench
