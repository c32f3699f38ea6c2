#include "engine/workbench/opening.hpp"

#include <saccade/cuda_status.hpp>
#include <saccade/errors.hpp>

#include "core/checks.hpp"
#include "engine/backend.hpp"
#include "engine/workbench/source_link.hpp"

namespace saccade::workbench {
namespace {

void choose_backend(Backend asked, Backend stored, Opened& opened) {
  if (asked == Backend::cpu || (asked == Backend::automatic && stored == Backend::cpu)) {
    opened.backend_detail = asked == Backend::cpu ? "as asked" : "the project was tracked there";
    return;
  }
  const CudaStatus cuda = cuda_status();
  if (!cuda.available && asked == Backend::cuda) throw DeviceError("cannot use CUDA: " + cuda.detail);
  opened.backend = cuda.available ? Backend::cuda : Backend::cpu;
  opened.backend_detail = cuda.detail;
}

}  // namespace

Opened open_work(const Open& request) {
  check_settings(request.settings);
  Opened opened;
  const bool is_project = project::is_project(request.name);
  if (is_project) opened.project = project::load(request.name);
  choose_backend(request.settings.backend, opened.project.settings.backend, opened);
  opened.source_options = suited_to(opened.backend, request.settings.threads, request.source_options);

  if (!is_project) {
    opened.source = open_source(request.name, opened.source_options);
    opened.project.source = link_to(opened.source->info());
    opened.project.settings = request.settings;
    opened.project.settings.backend = opened.backend;
    opened.project.document.tuning = request.settings.tuning;
    return opened;
  }
  if (request.settings.seed != Settings{}.seed || request.settings.tuning != Tuning{}) {
    throw InputError(request.name + " has its own seed and tuning; leave those options out");
  }
  try {
    opened.source = open_linked(opened.project.source, request.name, opened.source_options);
  } catch (const InputError& error) {
    opened.offline = error.what();
    opened.source = blank_source(opened.project.source);
  }
  return opened;
}

}  // namespace saccade::workbench
