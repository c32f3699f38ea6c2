#pragma once

#include "formats/project/project.hpp"

// Reading the track files of Saccade and of other tools.
namespace saccade {

inline constexpr int max_import_mebibytes = 256;

struct ImportedTrack {
  std::string name;
  std::map<int, Observation> rows;  ///< Without their times.
  std::map<int, project::Keyframe> keyframes;
};

/// Each has a row, and its first row is a keyframe.
using ImportedTracks = std::map<TargetId, ImportedTrack>;

/// Reads CVAT's XML, CSV with a header, or else MOT, for a video of the size `picture`. Throws InputError, naming the
/// line.
[[nodiscard]] ImportedTracks parse_tracks(std::string_view text, Size picture = {});

/// Throws InputError, naming the file.
[[nodiscard]] ImportedTracks load_tracks(const std::filesystem::path& path, Size picture);

}  // namespace saccade
