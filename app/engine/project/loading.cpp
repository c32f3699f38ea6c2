#include "engine/project/loading.hpp"

#include <saccade/cuda_status.hpp>
#include <saccade/errors.hpp>

#include "core/checks.hpp"
#include "engine/backend.hpp"
#include "engine/project/source_link.hpp"

namespace saccade::project {
namespace {

void choose_backend(Backend asked, Backend stored, LoadedProject& loaded) {
  if (asked == Backend::cpu || (asked == Backend::automatic && stored == Backend::cpu)) {
    loaded.backend_detail = asked == Backend::cpu ? "as asked" : "the project was tracked there";
    return;
  }
  const CudaStatus cuda = cuda_status();
  if (!cuda.available && asked == Backend::cuda) throw DeviceError("cannot use CUDA: " + cuda.detail);
  loaded.backend = cuda.available ? Backend::cuda : Backend::cpu;
  loaded.backend_detail = cuda.detail;
}

}  // namespace

LoadedProject load_work(const std::string& name, const SourceOptions& source_options, const Settings& settings) {
  check_settings(settings);
  LoadedProject loaded;
  if (is_project(name)) loaded.project = load(name);
  choose_backend(settings.backend, loaded.project.settings.backend, loaded);
  loaded.source_options = suited_to(loaded.backend, settings.threads, source_options);

  if (!is_project(name)) {
    loaded.source = open_source(name, loaded.source_options);
    loaded.project.source = link_to(loaded.source->info());
    loaded.project.settings = settings;
    loaded.project.settings.backend = loaded.backend;
    loaded.project.document.tuning = settings.tuning;
    return loaded;
  }
  if (settings.seed != Settings{}.seed || settings.tuning != Tuning{}) {
    throw InputError(name + " has its own seed and tuning; leave those options out");
  }
  try {
    loaded.source = open_linked(loaded.project.source, name, loaded.source_options);
  } catch (const InputError& error) {
    loaded.offline = error.what();
    loaded.source = blank_source(loaded.project.source);
  }
  return loaded;
}

}  // namespace saccade::project
