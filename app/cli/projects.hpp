#pragma once

#include "options/job_options.hpp"

namespace saccade::cli {

/// Whether the run needs more than one pass over its source from start to end.
[[nodiscard]] bool runs_as_project(const JobOptions& options);

/// Runs a project's commands again, and then those that the options stand for, and writes the outputs. Returns the exit
/// status.
int replay_project(const JobOptions& options);

}  // namespace saccade::cli
