#pragma once

#include "cli/options.hpp"

namespace saccade::cli {

/// The target that --follow means: one of the project's if SOURCE is a project, or else one of `targets`.
/// Throws InputError unless it is an id, or the name of exactly one.
[[nodiscard]] TargetId followed_target(const JobOptions& options, std::span<const TargetRequest> targets);

/// Whether the run needs more than one pass over its source from start to end.
[[nodiscard]] bool runs_as_project(const JobOptions& options);

/// Runs a project's commands again, and then those that the options stand for, and writes the outputs. Returns the exit
/// status.
int replay_project(const JobOptions& options);

}  // namespace saccade::cli
