#include "engine/workbench/export.hpp"

#include "common/outputs.hpp"

namespace saccade::workbench {

TrackFileOptions track_options(const project::Project& project, TrackFileOptions options) {
  options.targets.clear();
  for (const auto& [id, target] : project.document.targets) options.targets.push_back(id);
  options.calibration = project.document.calibration;
  options.pixel_aspect = project.source.pixel_aspect;
  return options;
}

void for_each_tracked_frame(const project::Document& document,
                            const std::function<void(int, double, std::span<const NamedTrack>)>& visit) {
  for (auto frame = document.first_row_from(document.range.first); frame && *frame <= document.range.last;
       frame = document.first_row_from(*frame + 1)) {
    const std::vector<NamedTrack> tracks = document.tracks_at(*frame);
    visit(*frame, document.row(tracks.front().id, *frame)->time_s, tracks);
  }
}

void export_tracks(const project::Project& project, const TrackFileOptions& options) {
  const TrackFileOptions completed = track_options(project, options);
  check_outputs(track_files(completed), project.source.name);
  const std::unique_ptr<TrackWriter> writer = open_track_writer(completed);
  int last = 0;
  for_each_tracked_frame(project.document, [&](int frame, double time_s, std::span<const NamedTrack> tracks) {
    writer->write(frame, time_s, tracks);
    last = frame;
  });
  writer->finish(last + 1 < project.source.frames);
}

}  // namespace saccade::workbench
