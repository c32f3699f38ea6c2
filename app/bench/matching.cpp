#include "bench/matching.hpp"

#include <fmt/format.h>

#include "bench/timing.hpp"

namespace saccade::bench {
namespace {

double rejected_percent(const cv::Mat& picture, int side, int min_variance) {
  Primitives primitives;
  cv::Mat sums(picture.rows + 1, picture.cols + 1, CV_32SC1);
  cv::Mat squares(sums.size(), CV_32SC2);
  primitives.integrate(image_of(picture), grid_of<std::uint32_t>(sums), grid_of<std::uint64_t>(squares));
  std::vector<Rectangle> windows;
  for (int y = 0; y + side <= picture.rows; ++y) {
    for (int x = 0; x + side <= picture.cols; ++x) windows.push_back({x, y, side, side});
  }
  std::vector<std::uint8_t> keep(windows.size());
  primitives.filter_variance(grid_of<std::uint32_t>(sums), grid_of<std::uint64_t>(squares), windows, min_variance,
                             keep);
  return 100.0 * static_cast<double>(std::ranges::count(keep, 0)) / static_cast<double>(keep.size());
}

}  // namespace

Image image_of(const cv::Mat& picture) {
  return {.width = picture.cols,
          .height = picture.rows,
          .format = picture.channels() == 1 ? PixelFormat::grey : PixelFormat::bgr,
          .planes = {{{picture.data, static_cast<std::ptrdiff_t>(picture.step)}}}};
}

bool identical(const cv::Mat& first, const cv::Mat& second) { return cv::norm(first, second, cv::NORM_INF) == 0; }

cv::Mat pattern_of(const Scene& scene, int side) {
  return scene.luma(0)({scene.place(0, 0).tl(), cv::Size(side, side)}).clone();
}

void verify_least_at_target(const cv::Mat& costs, const Scene& scene, int step) {
  cv::Point least;
  cv::minMaxLoc(costs, nullptr, nullptr, &least);
  verify(least == scene.place(0, step).tl(), "the cost must be least at the target");
}

BenchRow time_textured_match(const Scene& scene, const std::function<Image(int)>& frame, const Image& pattern,
                             Stream stream) {
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(pattern_of(scene, pattern.width), mean, deviation);
  const auto half_variance = static_cast<int>(deviation[0] * deviation[0] / 2);
  Primitives primitives(1);
  std::optional<Match> match;
  const auto matching = [&](int min_variance) {
    return Trial{[&, min_variance](int step) {
                   match = primitives.best_textured_match(frame(step), pattern, min_variance, stream);
                 },
                 [&](int step) {
                   verify(match && cv::Point(match->x, match->y) == scene.place(0, step).tl(),
                          "the best match must be the target");
                 }};
  };
  const auto [with, without] = time_in_turns(matching(half_variance), matching(0));
  return {with,
          {{"without the pre-filter", without}},
          fmt::format("the pre-filter rejects {:.0f}% of the windows",
                      rejected_percent(scene.luma(0), pattern.width, half_variance))};
}

}  // namespace saccade::bench
