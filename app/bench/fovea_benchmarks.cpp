#include <saccade/fovea.hpp>

#include "bench/catalogue.hpp"
#include "bench/tracking.hpp"
#include "core/segmentation/schedule.hpp"
#include "fovea/model_choice.hpp"
#include "io/scoped_variable.hpp"
#include "media/matte_maker.hpp"
#include "run/close_ups.hpp"

#if SACCADE_HAS_CUDA
#include "bench/cuda/device_memory.hpp"
#endif

namespace saccade::bench {
namespace {

fovea::Model require_model(const ModelLocation& model) try {
  static_cast<void>(model.open());
  return fovea::Model(model.folder());
} catch (const Error& error) {
  throw Unavailable(error.what());
}

/// Both trackers, from a frame to boxes and masks on the host.
Figure time_passes(const fovea::Model& model, const Scene& scene, const Settings& settings) {
  fovea::Tracker tracker(model, settings);
  for (int target = 0; target < scene.targets(); ++target) tracker.add(scene.image(0), scene.box(target, 0));
  std::span<const Track> tracks;
  const auto check = [&](int step) {
    verify_tracks(tracks, scene, step + 1);
    for (const Track& track : tracks) verify_mask(tracker.mask(track.id), scene, track.id, step + 1);
  };
  return time_steps({[&](int step) { tracks = tracker.update(scene.image(step + 1)); }, check});
}

std::vector<BenchRow> time_fovea(const ModelLocation& location, Backend backend, int targets) {
  const Settings settings{.backend = backend, .tuning = {}};
  const fovea::Model model = require_model(location);
  const Scene scene({.targets = targets, .storage = backend == Backend::cuda ? Storage::pinned : Storage::pageable});
  BenchRow row{time_passes(model, scene, settings)};
  if (backend == Backend::cuda) {
    row.peers.push_back(
        {"while the next frame is uploaded", time_steps(following_ahead(scene, settings, location.open()))});
  }
  add_peer(row, "the fast tracker alone", [&] { return time_steps(following(scene, settings)); });
  return {row};
}

std::vector<BenchRow> time_portable_fovea(const ModelLocation& location, int targets) {
  const ScopedVariable portable("SACCADE_PORTABLE_KERNELS", "1");
  return time_fovea(location, Backend::cuda, targets);
}

/// A frame's mean time under the backend's usual schedule. A step is the scene's whole period, since frames differ in
/// their passes.
std::vector<BenchRow> time_usual_fovea(const ModelLocation& location, Backend backend, const Scene::Options& options) {
  const Settings settings{.backend = backend, .tuning = {}};
  fovea::Tracker tracker(require_model(location), settings, segmentation::usual_schedule(backend));
  const Scene scene(options);
  for (int target = 0; target < scene.targets(); ++target) tracker.add(scene.image(0), scene.box(target, 0));
  std::span<const Track> tracks;
  constexpr int frames = Scene::period;
  const auto track = [&](int step) {
    for (int frame = 1; frame <= frames; ++frame) tracks = tracker.update(scene.image(step * frames + frame));
  };
  const auto check = [&](int step) {
    verify_tracks(tracks, scene, (step + 1) * frames);
    for (const Track& one : tracks) verify_mask(tracker.mask(one.id), scene, one.id, (step + 1) * frames);
  };
  BenchRow row{time_steps({track, check})};
  row.figure.median /= frames;
  if (row.figure.p99) *row.figure.p99 /= frames;
  if (backend == Backend::cpu) add_peer(row, "OpenCV's CSRT, free to use all cores", [&] { return time_csrt(scene); });
  add_peer(row, "the fast tracker alone", [&] { return time_steps(following(scene, settings)); });
  return {row};
}

/// The work of `--mattes` for one target, but for the files.
std::vector<BenchRow> time_mattes(const ModelLocation& location, Backend backend) {
  const Settings settings{.backend = backend, .tuning = {}};
  const fovea::Model model = require_model(location);
  const Scene scene({.storage = backend == Backend::cuda ? Storage::pinned : Storage::pageable});
  Pipeline pipeline({settings, location.open()});
  pipeline.start(scene.frame(0), std::array{TargetStart{0, pipeline.select(scene.frame(0), scene.box(0, 0))}});
  project::CloseUps close_ups(settings, location, {});
  MatteMaker mattes;
  Mask mask;
  std::span<const std::uint8_t> alpha;
  const auto make = [&](int step) {
    const Frame& frame = scene.frame(step + 1);
    mask = close_ups.of(frame, pipeline.step(frame).front()).unpacked();
    mattes.load(frame);
    alpha = mattes.alpha_of(mask);
  };
  const auto check = [&](int step) {
    verify_mask(mask, scene, 0, step + 1);
    const cv::Rect place = scene.place(0, step + 1);
    const cv::Mat1b picture(scene.luma(0).rows, scene.luma(0).cols, const_cast<std::uint8_t*>(alpha.data()));
    verify(cv::sum(picture(place))[0] > 0.5 * 255 * place.area(), "a matte must lie on its target");
  };
  BenchRow row{time_steps({make, check})};
  add_peer(row, "the fovea without a close-up", [&] { return time_passes(model, scene, settings); });
  return {row};
}

#if SACCADE_HAS_CUDA
std::vector<BenchRow> fovea_memory(const ModelLocation& location) {
  const fovea::Model model = require_model(location);
  const auto used_at_work = [&](int targets) {
    const Scene scene({.targets = targets});
    fovea::Tracker tracker(model, {.backend = Backend::cuda, .tuning = {}});
    for (int target = 0; target < targets; ++target) tracker.add(scene.image(0), scene.box(target, 0));
    verify_tracks(tracker.update(scene.image(1)), scene, 1);
    return used_megabytes();
  };
  used_at_work(16);  // Loads the weights and the kernels, which stay.
  const double before = used_megabytes();
  std::vector<BenchRow> rows;
  const double one = used_at_work(1);
  rows.push_back({.figure = {one - before}, .unit = "MB", .part = "first"});
  for (const int targets : {16, 64})
    rows.push_back(
        {.figure = {(used_at_work(targets) - one) / (targets - 1)}, .unit = "MB", .part = std::to_string(targets)});
  return rows;
}
#endif

}  // namespace

Benchmarks cuda_fovea_benchmarks(const ModelLocation& model) {
  return {
      {"cuda/fovea/one", "One target with the fovea, from 1080p in pinned memory to its box and mask on the host",
       [model] { return time_fovea(model, Backend::cuda, 1); }},
      {"cuda/fovea/16", "The same for 16 targets", [model] { return time_fovea(model, Backend::cuda, 16); }},
      {"cuda/fovea/portable/one", "One target, with the kernels for cards that lack Hopper's instructions",
       [model] { return time_portable_fovea(model, 1); }},
      {"cuda/fovea/portable/16", "The same for 16 targets", [model] { return time_portable_fovea(model, 16); }},
      {"cuda/fovea/64", "64 targets by default, which is sparse: a frame on average",
       [model] { return time_usual_fovea(model, Backend::cuda, {.targets = 64, .storage = Storage::pinned}); }},
      {"cuda/fovea/256", "The same for 256 targets of 64x64",
       [model] {
         return time_usual_fovea(model, Backend::cuda,
                                 {.targets = 256, .target_size = {64, 64}, .storage = Storage::pinned});
       }},
      {"cuda/fovea/matte", "One target with its close-up, from 1080p in pinned memory to its soft matte on the host",
       [model] { return time_mattes(model, Backend::cuda); }},
#if SACCADE_HAS_CUDA
      {"cuda/memory/fovea",
       "Device memory beside the weights, for one outlined target and for each further one of 16 and of 64",
       [model] { return fovea_memory(model); }},
#endif
  };
}

Benchmarks cpu_fovea_benchmarks(const ModelLocation& model) {
  return {{"cpu/fovea/one", "One target with the fovea, on all cores",
           [model] { return time_fovea(model, Backend::cpu, 1); }},
          {"cpu/fovea/sparse", "The same by default, which is sparse: a frame on average",
           [model] { return time_usual_fovea(model, Backend::cpu, {}); }},
          {"cpu/fovea/matte", "One target on every frame, with its close-up and its soft matte",
           [model] { return time_mattes(model, Backend::cpu); }}};
}

}  // namespace saccade::bench
