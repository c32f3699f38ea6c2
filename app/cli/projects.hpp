#pragma once

#include "cli/options.hpp"

namespace saccade::cli {

/// The target that --follow means: one of the project's if SOURCE is a project, or else one of `targets`.
/// Throws InputError unless it is an id, or the name of exactly one.
[[nodiscard]] TargetId followed_target(const JobOptions& options, std::span<const TargetRequest> targets);

/// `saccade track PROJECT`: runs the stored commands again, and writes the outputs. Returns the exit status.
int replay_project(const JobOptions& options);

}  // namespace saccade::cli
