#pragma once

#include "formats/project/project.hpp"
#include "run/run_spec.hpp"

namespace saccade::project {

/// A project with its source. For a source alone, the project is new.
struct LoadedProject {
  Project project;
  std::unique_ptr<Source> source;
  SourceOptions source_options;  ///< They open the source again in the same way.
  Backend backend = Backend::cpu;
  std::string backend_detail;  ///< The GPU's name, or why there is none in use.
  std::string offline;         ///< Why a project's source is out of reach, in which case `source` is blank.
};

/// A project runs on the backend that made it, where there is one and the settings leave the choice open.
/// Throws InputError if the source cannot be opened, and DeviceError if CUDA is demanded and unavailable.
[[nodiscard]] LoadedProject load_work(const RunSpec& spec);

/// The same for a source that is open already. The spec's backend is `cuda` or `cpu`.
[[nodiscard]] LoadedProject new_project(std::unique_ptr<Source> source, const RunSpec& spec);

}  // namespace saccade::project
