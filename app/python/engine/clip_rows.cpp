#include "clip_rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "engine/backend.hpp"

namespace saccade::python {
namespace {

/// Through text, since arithmetic would round some halves the other way.
double as_written(double value, int decimals) {
  return number<double>(fmt::format("{:.{}f}", value, decimals)).value_or(value);
}

Row row_of(const Frame& frame, const Track& track) {
  return {.frame = frame.index,
          .time_s = as_written(frame.time_s, 6),
          .id = track.id,
          .x = as_written(track.box.x, 2),
          .y = as_written(track.box.y, 2),
          .w = as_written(track.box.width, 2),
          .h = as_written(track.box.height, 2),
          .confidence = as_written(track.confidence, 3),
          .state = static_cast<std::int64_t>(track.state)};
}

}  // namespace

std::vector<Row> track_clip(const ClipRequest& request, const KeepGoing& keep_going, const Warn& warn) {
  if (std::ssize(request.targets) > max_targets) throw InputError(fmt::format("the limit is {} targets", max_targets));
  const Settings& settings = request.settings;
  const Backend backend = resolve_backend(settings.backend);
  const bool has_point = std::ranges::any_of(request.targets, [](const auto& one) { return one.prompt.has_value(); });
  Driver driver(settings, choose_model(request.fovea, backend, has_point ? "a point" : "", warn), warn);
  const auto source = open_source(request.source, suited_to(backend, settings.threads, {.warn = warn}));
  if (source->info().live && !request.end) {
    throw InputError(fmt::format("'{}' is live and never ends: give end=, or use a Tracker", source->info().name));
  }
  Clip clip(*source, request.start, request.end);
  Batch batch(clip, request.targets, warn);
  batch.skip_lead_in();
  std::vector<Row> rows;
  const RowSink keep = [&](const Frame& frame, std::span<const NamedTrack> tracks) {
    for (const NamedTrack& track : tracks) rows.push_back(row_of(frame, track));
  };
  batch.run(driver, keep, keep_going);
  return rows;
}

}  // namespace saccade::python
