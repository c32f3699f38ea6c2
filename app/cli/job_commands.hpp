#pragma once

#include "engine/project/frame_store.hpp"
#include "formats/project/project.hpp"
#include "options/job_options.hpp"

namespace saccade::cli {

/// Appends the commands that the options stand for, and gives the document the new targets, without their rows.
/// Throws InputError.
void add_job_commands(const JobOptions& options, project::Project& project, project::FrameStore& frames);

}  // namespace saccade::cli
