#include "formats/readers/imported_tracks.hpp"

#include <fmt/format.h>

#include <cmath>
#include <saccade/errors.hpp>

#include "formats/readers/track_builder.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace saccade {

ImportedTrack& TrackBuilder::target(TargetId id) {
  if (!tracks_.contains(id) && std::ssize(tracks_) == max_targets) {
    throw InputError(fmt::format("the limit is {} targets", max_targets));
  }
  return tracks_[id];
}

void TrackBuilder::add(TargetId id, int frame, const Observation& row) {
  constexpr int max_rows = 2'000'000;
  if (++rows_ > max_rows) throw InputError(fmt::format("the limit is {} boxes", max_rows));
  if (row.box().width <= 0 || row.box().height <= 0) throw InputError("the box has no size");
  if (!target(id).rows.emplace(frame, row).second) throw InputError("its target has a box on this frame already");
}

ImportedTracks TrackBuilder::finish() {
  std::erase_if(tracks_, [](const auto& entry) { return entry.second.rows.empty(); });
  if (tracks_.empty()) throw InputError("it has no tracks of boxes in CSV, MOT or CVAT for video");
  int end = 0, stretches = 0;
  for (const auto& [id, track] : tracks_) end = std::max(end, track.rows.rbegin()->first);
  for (auto& [id, track] : tracks_) {
    for (const auto& [frame, row] : track.rows) {
      if (track.rows.contains(frame - 1)) continue;
      track.keyframes[frame] = project::Keyframe::box;
      if (++stretches > project::max_stretches)
        throw InputError(fmt::format("the limit is {} separate stretches of rows", project::max_stretches));
    }
    const int last = track.rows.rbegin()->first;
    if (last < end && track.rows.size() > 1) track.keyframes[last + 1] = project::Keyframe::absent;
  }
  return std::move(tracks_);
}

std::string name_in(std::string_view text) {
  std::string name = printable(text);
  if (name.size() <= project::max_name_bytes) return name;
  throw InputError(fmt::format("a name may have up to {} bytes", project::max_name_bytes));
}

ImportedTracks parse_tracks(std::string_view text) {
  TrackBuilder builder;
  if (trimmed(text).starts_with('<')) {
    read_cvat(trimmed(text), builder);
  } else {
    read_table(text, builder);
  }
  return builder.finish();
}

ImportedTracks load_tracks(const std::filesystem::path& path) {
  const std::string text = read_text_file(path, max_import_mebibytes);
  try {
    return parse_tracks(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot import {}: {}", path.string(), error.what()));
  }
}

}  // namespace saccade
