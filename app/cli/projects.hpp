#pragma once

#include "cli/options.hpp"

namespace saccade::cli {

/// The look of the project, if SOURCE is one, as the options change it. They may name the project's targets, the
/// imported ones and `targets`. Throws InputError.
[[nodiscard]] VideoLook chosen_look(const JobOptions& options, std::span<const TargetRequest> targets);

/// Whether the run needs more than one pass over its source from start to end.
[[nodiscard]] bool runs_as_project(const JobOptions& options);

/// Runs a project's commands again, and then those that the options stand for, and writes the outputs. Returns the exit
/// status.
int replay_project(const JobOptions& options);

}  // namespace saccade::cli
