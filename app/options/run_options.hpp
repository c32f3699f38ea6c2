#pragma once

#include "options/command.hpp"
#include "options/measure_options.hpp"
#include "options/style_options.hpp"
#include "run/run_spec.hpp"

namespace saccade::cli {

/// The options of a run, as the window, `track`, `batch` and Python all take them.
struct RunOptions {
  RunSpec spec{.fovea = {FoveaMode::automatic}};  ///< Without what the two below set.
  StyleOptions style;
  MeasureOptions measure;

  /// Throws InputError if an output's name does not suit it.
  [[nodiscard]] RunSpec to_spec() const;
  /// The same for a run without a window, in which every option must also lead to an output.
  [[nodiscard]] RunSpec to_track_spec(bool is_previewed = false) const;
};

void add_model_option(const Command& command, ModelLocation& model);

/// --backend, --fovea, --model, --threads, --seed and a flag for each field of Tuning.
void add_settings_options(const Command& command, Settings& settings, FoveaOptions& fovea);

void add_both_ways_option(const Command& command, RunSpec& spec);

/// --detect, and what goes with it or with --detections. The check throws InputError.
void add_detect_options(const Command& command, RunSpec& spec);
void check_detect_options(const RunSpec& spec);

/// SOURCE, the options for it and for the targets and outputs, and those of add_settings_options.
void add_run_options(const Command& command, RunOptions& options);

/// The same, and those that say what to track where no person does.
void add_track_options(const Command& command, RunOptions& options);

}  // namespace saccade::cli
