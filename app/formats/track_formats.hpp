#pragma once

#include <array>
#include <string_view>

#include "formats/track_writer.hpp"

// The formats of track files. The command line and the window offer what this table holds.
namespace saccade {

enum class TrackFormat : std::uint8_t { csv, mot, otb, cvat, mlt };

using OpenTrackWriter = std::unique_ptr<TrackWriter>(const TrackFileOptions&);
/// Each is in writers/.
OpenTrackWriter open_csv_writer, open_mot_writer, open_otb_writer, open_cvat_writer, open_mlt_writer;

struct TrackFormatEntry {
  const char* name;  ///< For --format.
  const char* title;
  const char* summary;
  const char* extension;
  std::string_view other_extension;
  bool file_per_target;
  OpenTrackWriter* open;
};

/// In the order of TrackFormat.
inline constexpr auto track_formats = std::to_array<TrackFormatEntry>({
    {"csv", "CSV", "For spreadsheets and scripts", ".csv", {}, false, open_csv_writer},
    {"mot", "MOT", "For TrackEval", ".txt", ".mot", false, open_mot_writer},
    {"otb", "OTB", "For the GOT-10k toolkit; a file a target", ".otb", {}, true, open_otb_writer},
    {"cvat", "CVAT", "Annotations in XML", ".xml", {}, false, open_cvat_writer},
    {"mlt", "MLT", "Keyframes for Kdenlive and Shotcut; a file a target", ".mlt", {}, true, open_mlt_writer},
});

}  // namespace saccade
