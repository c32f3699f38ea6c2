#include <opencv2/imgproc.hpp>

#include "bench/catalogue.hpp"
#include "bench/matching.hpp"
#include "bench/timing.hpp"
#include "bench/tracking.hpp"

namespace saccade::bench {
namespace {

Settings on_cpu(int threads) { return {.backend = Backend::cpu, .threads = threads, .tuning = {}}; }

std::vector<BenchRow> cpu_one_target() {
  const Scene scene({});
  BenchRow row{time_steps(following(scene, on_cpu(1)))};
  const SingleThreadedOpenCv alone;
  add_peer(row, "CSRT", [&] { return time_csrt(scene); });
  return {row};
}

std::vector<BenchRow> cpu_two_threads() {
  if (cv::getNumberOfCPUs() < 2) throw Unavailable("there is only one core");
  const Scene scene({.targets = 16});
  const auto [two, one] = time_in_turns(following(scene, on_cpu(2)), following(scene, on_cpu(1)));
  return {{two, {{"one thread", one}}}};
}

std::vector<BenchRow> cpu_ssd() {
  const Scene scene({});
  const cv::Mat pattern = pattern_of(scene, 16);
  cv::Mat costs(scene.luma(0).size() - pattern.size() + cv::Size(1, 1), CV_32SC1);
  Primitives primitives(1);
  cv::Mat theirs;
  const SingleThreadedOpenCv alone;
  const auto [figure, peer] = time_in_turns(
      {[&](int step) { primitives.ssd_map(scene.image(step), image_of(pattern), grid_of<std::uint32_t>(costs)); },
       [&](int step) {
         verify_least_at_target(costs, scene, step);
         const cv::Rect window(step % 1000, 500, pattern.cols, pattern.rows);
         verify(costs.at<int>(window.tl()) == cvRound(cv::norm(scene.luma(step)(window), pattern, cv::NORM_L2SQR)),
                "the cost must be exact");
       }},
      {[&](int step) { cv::matchTemplate(scene.luma(step), pattern, theirs, cv::TM_SQDIFF); },
       [&](int step) { verify_least_at_target(theirs, scene, step); }});
  return {{figure, {{"cv::matchTemplate", peer}}}};
}

std::vector<BenchRow> cpu_textured_match() {
  const Scene scene({});
  const cv::Mat pattern = pattern_of(scene, 32);
  return {time_textured_match(scene, [&](int step) { return scene.image(step); }, image_of(pattern), {})};
}

}  // namespace

Benchmarks cpu_benchmarks() {
  return {
      {"cpu/tracker/one", "One 128x128 target in 1080p NV12, on one thread", cpu_one_target},
      {"cpu/tracker/lost", "The same while lost and searching", [] { return std::vector{time_search(on_cpu(1))}; }},
      {"cpu/tracker/10", "Ten 128x128 targets, on one thread",
       [] { return std::vector{time_more_targets(on_cpu(1), 10, 1, 128)}; }},
      {"cpu/tracker/pixels", "Ten times the pixels, in the frame and in the target",
       [] { return std::vector{time_more_pixels(on_cpu(1))}; }},
      {"cpu/tracker/threads", "16 targets on two threads", cpu_two_threads},
      {"cpu/stages/one", "Each stage of an update of one target", [] { return time_stages(Scene({}), on_cpu(1)); }},
      {"cpu/stages/lost", "The same while lost and searching", [] { return time_search_stages(on_cpu(1)); }},
      {"cpu/ssd/16", "The SSD map of a 16x16 pattern over 1080p, on one thread", cpu_ssd},
      {"cpu/match/32", "The best match of a 32x32 pattern in 1080p, behind the pre-filter", cpu_textured_match},
  };
}

}  // namespace saccade::bench
