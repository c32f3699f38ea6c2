#pragma once

#include <filesystem>
#include <optional>
#include <saccade/settings.hpp>
#include <string>
#include <vector>

#include "engine/model/location.hpp"
#include "formats/arguments.hpp"
#include "formats/track_writer.hpp"
#include "media/recorder.hpp"
#include "media/source.hpp"
#include "options/command.hpp"
#include "options/look_options.hpp"
#include "options/measure_options.hpp"

namespace saccade::cli {

/// What the window and `saccade track` both take.
struct JobOptions {
  std::string source;
  SourceOptions source_options;
  std::optional<Position> start;
  std::optional<Position> end;  ///< A frame is the last one taken; a time is the first one left out.
  std::vector<TargetRequest> targets;
  Settings settings;
  TrackFileOptions out;
  RecordOptions record;  ///< Its path is empty without --record. Its look comes from chosen_look().
  LookOptions look;
  MeasureOptions measure;
  std::filesystem::path save;
  std::filesystem::path masks;
  std::filesystem::path import;
  bool track_on = false;  ///< The imported targets too.
  bool both_ways = false;
  FoveaOptions fovea{FoveaMode::automatic};

  /// An option that needs the fovea, if there is one.
  [[nodiscard]] std::string_view fovea_needed_by() const;
};

/// The look of the project, if SOURCE is one, as the options change it. They may name the project's targets, the
/// imported ones and `targets`. Throws InputError.
[[nodiscard]] VideoLook chosen_look(const JobOptions& options, std::span<const TargetRequest> targets);

void add_model_option(const Command& command, ModelLocation& model);

/// --backend, --fovea, --model, --threads, --seed and a flag for each field of Tuning.
void add_settings_options(const Command& command, Settings& settings, FoveaOptions& fovea);

/// SOURCE, the options for it and for the targets and outputs, and those of add_settings_options.
void add_job_options(const Command& command, JobOptions& options);

}  // namespace saccade::cli
