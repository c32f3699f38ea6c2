#pragma once

#include "cli/options.hpp"
#include "engine/workbench/requests.hpp"

namespace saccade::cli {

[[nodiscard]] inline workbench::Open open_request(const JobOptions& options) {
  return {options.source, options.source_options, options.settings, options.targets, options.start, options.end,
          options.out,    options.save,           options.record};
}

/// `saccade track PROJECT`: runs the stored commands again, and writes the outputs. Returns the exit status.
int replay_project(const JobOptions& options);

}  // namespace saccade::cli
