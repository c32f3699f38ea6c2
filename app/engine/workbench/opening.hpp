#pragma once

#include "engine/workbench/requests.hpp"
#include "formats/project/project.hpp"

namespace saccade::workbench {

/// A source or a project, opened.
struct Opened {
  project::Project project;
  std::unique_ptr<Source> source;
  SourceOptions source_options;  ///< With which to open the source again.
  Backend backend = Backend::cpu;
  std::string backend_detail;  ///< The GPU's name, or why there is none in use.
  std::string offline;         ///< Why a project's source is out of reach, in which case `source` is blank.
};

/// A project runs on the backend that made it, where there is one and the request leaves the choice open.
/// Throws InputError if the name cannot be opened, and DeviceError if CUDA is demanded and unavailable.
[[nodiscard]] Opened open_work(const Open& request);

}  // namespace saccade::workbench
