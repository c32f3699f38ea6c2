#include "run/importing.hpp"

#include <fmt/format.h>

namespace saccade::project {
namespace {

/// To a millisecond. It decodes the frame only if the rate is not steady and no index lists the time.
double time_of(int frame, FrameStore& frames) {
  Source& source = frames.source();
  const double steady = frame / source.info().fps;
  const bool fits = source.frame_at(steady) == frame && source.frame_at(steady + 2 * time_tolerance_s) == frame + 1;
  if (fits) return steady;
  const std::optional<double> listed = source.listed_time(frame);
  return listed ? *listed : frames.at(frame).value().time_s;
}

}  // namespace

std::vector<Import> read_import(ImportOptions options, const Document& document, TargetId first_id,
                                FrameStore& frames) {
  const auto refuse = [&](const std::string& cause) {
    throw InputError(fmt::format("cannot import {}: {}", options.name.string(), cause));
  };
  const SourceInfo source = frames.source().info();
  if (!source.seekable) refuse("the source is not a file");
  options.picture = {source.width, source.height};
  const ImportedTracks tracks = load_tracks(options);
  if (tracks.size() + document.targets.size() > max_targets || first_id + tracks.rbegin()->first > max_target_id) {
    refuse(fmt::format("the limit is {} targets", max_targets));
  }
  std::map<int, double> times;
  for (const auto& [id, track] : tracks) {
    for (const auto& [frame, row] : track.rows) times[frame] = 0;
  }
  if (const int last = times.rbegin()->first; !frames.at(last)) {
    refuse(fmt::format("it has a box on frame {}, but the source has {} frames", last,
                       frames.source().info().frame_count));
  }
  for (auto& [frame, time_s] : times) time_s = time_of(frame, frames);

  std::vector<Import> commands;
  for (const auto& [id, track] : tracks) {
    auto keyframe = track.keyframes.begin();
    std::size_t count = 0;
    for (const auto& [frame, row] : track.rows) {
      if (count++ % Import::max_rows == 0) commands.push_back({first_id + id, track.name});
      Import& command = commands.back();
      command.rows.emplace_back(frame, row).second.time_s = times[frame];
      for (; keyframe != track.keyframes.end() && keyframe->first <= frame; ++keyframe) {
        command.keyframes.insert(*keyframe);
      }
    }
    commands.back().keyframes.insert(keyframe, track.keyframes.end());
  }
  return commands;
}

}  // namespace saccade::project
