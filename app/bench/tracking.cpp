#include "bench/tracking.hpp"

#include <fmt/format.h>

#include <memory>

#include "core/regions.hpp"
#include "io/plugin.hpp"
#include "io/text.hpp"
#include "library/diagnostics.hpp"
#include "library/pipeline.hpp"

namespace saccade::bench {
namespace {

Storage storage_for(Backend backend) { return backend == Backend::cuda ? Storage::pinned : Storage::pageable; }

/// One scene with its targets, and without them.
struct Search {
  Scene shown;
  Scene hidden;

  explicit Search(Backend backend, int targets = 1)
      : shown({.targets = targets, .storage = storage_for(backend)}),
        hidden({.targets = targets, .targets_hidden = true, .storage = storage_for(backend)}) {}

  /// A tracker that has learned the target, and then lost it.
  [[nodiscard]] Tracker tracker(const Settings& settings) const {
    Tracker tracker = start_tracker(shown, settings);
    for (int step = 1; step <= Scene::period; ++step) tracker.update(shown.image(step));
    for (int step = 1; step <= Scene::period; ++step) tracker.update(hidden.image(step));
    return tracker;
  }
};

void verify_lost(std::span<const Track> tracks) {
  for (const Track& track : tracks) verify(track.state == TrackState::lost, "a target that is gone must be lost");
}

/// Updates a tracker with the scene's frames from the second on. check(tracks, step) follows each update.
Trial updates(Tracker tracker, const Scene& scene, const std::function<void(std::span<const Track>, int)>& check) {
  struct State {
    Tracker tracker;
    std::span<const Track> tracks;
  };
  const auto state = std::make_shared<State>(State{std::move(tracker), {}});
  return {[state, &scene](int step) { state->tracks = state->tracker.update(scene.image(step + 1)); },
          [state, check](int step) { check(state->tracks, step + 1); }};
}

Trial searching(const Search& search, const Settings& settings) {
  return updates(search.tracker(settings), search.hidden,
                 [](std::span<const Track> tracks, int) { verify_lost(tracks); });
}

/// The time for a scene, beside that for one with `factor` times less to do.
BenchRow time_growth(const Settings& settings, Scene::Options large, Scene::Options small, int factor,
                     std::string_view small_name) {
  large.storage = small.storage = storage_for(settings.backend);
  const Scene large_scene(large);
  const Scene small_scene(small);
  const auto [figure, base] = time_in_turns(following(large_scene, settings), following(small_scene, settings));
  return {.figure = figure, .growth = Growth{std::string(small_name), base, factor}};
}

std::vector<BenchRow> stage_rows(Tracker& tracker, const std::function<void(int)>& update) {
  const Diagnostics diagnostics(tracker);
  diagnostics.time_stages(true);
  std::vector<std::vector<double>> times;
  for (int step = 1; step <= 6 * Scene::period; ++step) {
    update(step);
    if (step <= Scene::period) continue;
    const std::span<const StageTime> stages = diagnostics.stage_times();
    times.resize(stages.size());
    for (std::size_t stage = 0; stage < stages.size(); ++stage) times[stage].push_back(stages[stage].milliseconds);
  }
  std::vector<BenchRow> rows;
  for (const StageTime& stage : diagnostics.stage_times()) {
    std::string part(stage.name);
    std::ranges::replace(part, ' ', '-');
    rows.push_back({.figure = summarise(times[rows.size()]), .part = part});
  }
  return rows;
}

double pruned_percent(Tracker& tracker) {
  const Inspection inspection = Diagnostics(tracker).inspect(0);
  const MapView<std::uint8_t>& mask = inspection.prefilter;
  verify(mask.width > 0, "a lost target must be searched for");
  const Image view{
      .width = mask.width, .height = mask.height, .planes = {{{mask.data, mask.width}}}, .memory = inspection.memory};
  const Frame copy = FramePool().on_host({.image = view, .pixels = {}});
  const int windows = mask.width * mask.height;
  const std::uint8_t* kept = copy.image.planes[0].data;
  return 100.0 * static_cast<double>(std::count(kept, kept + windows, 0)) / windows;
}

}  // namespace

void verify_tracks(std::span<const Track> tracks, const Scene& scene, int step) {
  verify(std::ssize(tracks) == scene.targets(), "every target must have a track");
  for (const auto& [id, box, confidence, state] : tracks) {
    verify(state != TrackState::lost && scene.covers({box.x, box.y, box.width, box.height}, id, step),
           "every target must be followed in every frame");
  }
}

void verify_tracks(std::span<const Observation> rows, const Scene& scene, int step) {
  std::vector<Track> tracks;
  for (const Observation& row : rows) tracks.push_back({row.id, row.box(), row.confidence, row.state});
  verify_tracks(tracks, scene, step);
}

void verify_mask(const Mask& mask, const Scene& scene, TargetId id, int step) {
  verify(overlap_of(bounds_of(mask), scene.box(id, step)) > 0.5F, "every target must be outlined in every frame");
}

Tracker start_tracker(const Scene& scene, const Settings& settings) {
  Tracker tracker(settings);
  for (int target = 0; target < scene.targets(); ++target) tracker.add(scene.image(0), scene.box(target, 0));
  return tracker;
}

Trial following(const Scene& scene, const Settings& settings) {
  return updates(start_tracker(scene, settings), scene,
                 [&scene](std::span<const Track> tracks, int step) { verify_tracks(tracks, scene, step); });
}

Trial following_ahead(const Scene& scene, const Settings& settings, const SharedModel& model) {
  const auto pipeline = std::make_shared<Pipeline>(PipelineConfig{settings, model});
  for (TargetId id = 0; id < scene.targets(); ++id)
    pipeline->start(scene.frame(0), std::array{TargetStart{id, pipeline->select(scene.frame(0), scene.box(id, 0))}});
  return {[pipeline, &scene](int step) { pipeline->step(scene.frame(step + 1), scene.frame(step + 2)); },
          [pipeline, &scene](int step) {
            verify_tracks(pipeline->observations(), scene, step + 1);
            if (!pipeline->has_fovea()) return;
            for (const Observation& row : pipeline->observations())
              verify_mask(row.mask.unpacked(), scene, row.id, step + 1);
          }};
}

BenchRow time_more_targets(const Settings& settings, int targets, int fewer, int side) {
  return time_growth(settings, {.targets = targets, .target_size = {side, side}},
                     {.targets = fewer, .target_size = {side, side}}, targets / fewer, counted(fewer, "target"));
}

BenchRow time_more_pixels(const Settings& settings) {
  return time_growth(settings, {.size = {6072, 3416}, .target_size = {404, 404}}, {}, 10, "1080p");
}

BenchRow time_search(const Settings& settings, int targets) {
  const Search search(settings.backend, targets);
  Settings unfiltered = settings;
  unfiltered.tuning.prefilter = 0;
  const auto [with, without] = time_in_turns(searching(search, settings), searching(search, unfiltered));
  Tracker tracker = search.tracker(settings);
  return {with,
          {{"without the pre-filter", without}},
          fmt::format("the pre-filter rejects {:.0f}% of the windows", pruned_percent(tracker))};
}

std::vector<BenchRow> time_stages(const Scene& scene, const Settings& settings) {
  Tracker tracker = start_tracker(scene, settings);
  return stage_rows(tracker, [&](int step) { verify_tracks(tracker.update(scene.image(step)), scene, step); });
}

std::vector<BenchRow> time_search_stages(const Settings& settings) {
  const Search search(settings.backend);
  Tracker tracker = search.tracker(settings);
  return stage_rows(tracker, [&](int step) { verify_lost(tracker.update(search.hidden.image(step))); });
}

cv::Ptr<cv::Tracker> make_csrt() {
  cv::Ptr<cv::Tracker> tracker;
  try {
    reinterpret_cast<void (*)(cv::Ptr<cv::Tracker>&)>(plugin_symbol("csrt", "saccade_create_csrt"))(tracker);
  } catch (const Error& error) {
    throw Unavailable(error.what());
  }
  return tracker;
}

Figure time_csrt(const Scene& scene) {
  const cv::Ptr<cv::Tracker> tracker = make_csrt();
  cv::Mat next = scene.bgr(1);
  cv::Rect box = scene.place(0, 0);
  tracker->init(scene.bgr(0), box);
  bool found = false;
  return time_steps({[&](int) { found = tracker->update(next, box); },
                     [&](int step) {
                       verify(found && scene.covers(box, 0, step + 1), "CSRT must follow the target");
                       next = scene.bgr(step + 2);
                     }});
}

}  // namespace saccade::bench
