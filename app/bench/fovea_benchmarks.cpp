#include "bench/catalogue.hpp"
#include "bench/tracking.hpp"
#include "core/regions.hpp"

namespace saccade::bench {
namespace {

fovea::Model require_model(const ModelLocation& model, Backend backend) try {
  return choose_model({FoveaMode::on, model}, backend, {}, ignore_warning).value();
} catch (const Error& error) {
  throw Unavailable(error.what());
}

/// Both trackers, from a frame to boxes and masks on the host.
std::vector<Row> time_fovea(const ModelLocation& model, Backend backend, int targets) {
  const Settings settings{.backend = backend, .tuning = {}};
  fovea::Tracker tracker(require_model(model, backend), settings);
  const Scene scene({.targets = targets, .storage = backend == Backend::cuda ? Storage::pinned : Storage::pageable});
  for (int target = 0; target < targets; ++target) tracker.add(scene.image(0), scene.box(target, 0));
  std::span<const Track> tracks;
  const auto check = [&](int step) {
    verify_tracks(tracks, scene, step + 1);
    for (const Track& track : tracks) {
      verify(overlap_of(bounds_of(tracker.mask(track.id)), scene.box(track.id, step + 1)) > 0.5F,
             "every target must be outlined in every frame");
    }
  };
  Row row{time_steps({[&](int step) { tracks = tracker.update(scene.image(step + 1)); }, check})};
  add_peer(row, "the fast tracker alone", [&] { return time_steps(following(scene, settings)); });
  return {row};
}

}  // namespace

Benchmarks cuda_fovea_benchmarks(const ModelLocation& model) {
  return {{"cuda/fovea/one", "One target with the fovea, from 1080p in pinned memory to its box and mask on the host",
           [model] { return time_fovea(model, Backend::cuda, 1); }},
          {"cuda/fovea/16", "The same for 16 targets", [model] { return time_fovea(model, Backend::cuda, 16); }}};
}

Benchmarks cpu_fovea_benchmarks(const ModelLocation& model) {
  return {{"cpu/fovea/one", "One target with the fovea, on all cores",
           [model] { return time_fovea(model, Backend::cpu, 1); }}};
}

}  // namespace saccade::bench
