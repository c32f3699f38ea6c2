#include <memory>
#include <saccade/tracker.hpp>

#include "bench/catalogue.hpp"
#include "bench/scene.hpp"
#include "bench/timing.hpp"
#include "core/geometry.hpp"
#include "io/plugin.hpp"
#include "measure/camera/flow.hpp"

namespace saccade::bench {
namespace {

cv::Point2f middle_of(const Scene& scene, int target, int step) {
  const auto [x, y] = Geometry(scene.box(target, step)).centre();
  return {x, y};
}

void verify_within_a_pixel(cv::Point2f found, cv::Point2f truth) {
  verify(cv::norm(found - truth) < 1, "every corner and marker must be within a pixel in every frame");
}

/// Each of the scene's targets as a quad, or its middle as a marker.
Trial following_surfaces(const Scene& scene, Backend backend, TargetKind kind) {
  const auto tracker = std::make_shared<Tracker>(Settings{.backend = backend, .threads = 1, .tuning = {}});
  for (int target = 0; target < scene.targets(); ++target) {
    const Geometry first(scene.box(target, 0));
    kind == TargetKind::quad ? tracker->add_quad(scene.image(0), first.quad())
                             : tracker->add_marker(scene.image(0), first.centre());
  }
  return {[tracker, &scene](int step) { tracker->update(scene.image(step + 1)); },
          [tracker, &scene, kind](int step) {
            for (int target = 0; target < scene.targets(); ++target) {
              const auto [x, y] = tracker->centre(target);
              verify_within_a_pixel({x, y}, middle_of(scene, target, step + 1));
              const Quad truth = Geometry(scene.box(target, step + 1)).quad();
              for (std::size_t corner = 0; corner < 4 && kind == TargetKind::quad; ++corner) {
                const Corner found = tracker->quad(target).corners.at(corner);
                verify_within_a_pixel({found.x, found.y}, {truth.corners.at(corner).x, truth.corners.at(corner).y});
              }
            }
          }};
}

/// It is given only the part of the frame that the target keeps within, since it filters all that it is given.
Trial following_by_ecc(const Scene& scene) {
  using Align = void (*)(const cv::Mat&, const cv::Mat&, cv::Mat&);
  const auto align = reinterpret_cast<Align>(plugin_symbol("ecc", "saccade_align_by_ecc"));
  constexpr int margin = 40;
  const cv::Rect first = scene.place(0, 0);
  const cv::Rect part = first - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin);
  const auto warp = std::make_shared<cv::Mat>(cv::Matx33f(1, 0, margin, 0, 1, margin, 0, 0, 1));
  return {[=, &scene](int step) { align(scene.luma(0)(first), scene.luma(step + 1)(part), *warp); },
          [=, &scene](int step) {
            verify_within_a_pixel({warp->at<float>(0, 2), warp->at<float>(1, 2)},
                                  scene.place(0, step + 1).tl() - part.tl());
          }};
}

/// Each frame's pyramid is built once. The points are put right before each step, so that it need not fight its drift.
Trial following_by_flow(const Scene& scene) {
  struct State {
    const measure::Flow* flow = measure::load_flow();
    measure::FlowPyramid before, now;
    std::vector<cv::Point2f> from, to;
    std::vector<std::uint8_t> found;
  };
  const auto state = std::make_shared<State>();
  state->flow->build(scene.luma(0), true, state->now);
  for (int target = 0; target < scene.targets(); ++target) state->to.push_back(middle_of(scene, target, 0));
  return {[state, &scene](int step) {
            std::swap(state->before, state->now);
            state->from = state->to;
            state->flow->build(scene.luma(step + 1), true, state->now);
            state->flow->follow(state->before, state->now, state->from, state->to, state->found);
          },
          [state, &scene](int step) {
            for (int target = 0; target < scene.targets(); ++target) {
              const cv::Point2f truth = middle_of(scene, target, step + 1);
              verify_within_a_pixel(std::exchange(state->to[target], truth), truth);
            }
          }};
}

const cv::Size large_quad(480, 360);

std::vector<BenchRow> beside(const Scene::Options& options, TargetKind kind, const std::string& name,
                             Trial (*peer)(const Scene&)) {
  const Scene scene(options);
  const SingleThreadedOpenCv alone;
  const auto [ours, theirs] = time_in_turns(following_surfaces(scene, Backend::cpu, kind), peer(scene));
  return {{ours, {{name, theirs}}}};
}

std::vector<BenchRow> surfaces_on_gpu(int targets, cv::Size size, TargetKind kind) {
  const Scene scene({.targets = targets, .target_size = size, .storage = Storage::pinned});
  return {{time_steps(following_surfaces(scene, Backend::cuda, kind))}};
}

}  // namespace

Benchmarks cpu_surface_benchmarks() {
  return {
      {"cpu/quad/one", "One 480x360 quad in 1080p NV12, on one thread",
       [] { return beside({.target_size = large_quad}, TargetKind::quad, "cv::findTransformECC", following_by_ecc); }},
      {"cpu/marker/64", "64 markers in 1080p NV12, on one thread",
       [] { return beside({.targets = 64}, TargetKind::marker, "cv::calcOpticalFlowPyrLK", following_by_flow); }},
  };
}

Benchmarks cuda_surface_benchmarks() {
  return {
      {"cuda/quad/one", "One 480x360 quad, from 1080p NV12 in pinned memory to a result on the host",
       [] { return surfaces_on_gpu(1, large_quad, TargetKind::quad); }},
      {"cuda/quad/16", "16 quads of 288x216", [] { return surfaces_on_gpu(16, {288, 216}, TargetKind::quad); }},
      {"cuda/marker/256", "256 markers", [] { return surfaces_on_gpu(256, {64, 64}, TargetKind::marker); }},
  };
}

}  // namespace saccade::bench
