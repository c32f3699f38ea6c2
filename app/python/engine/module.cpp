// saccade._engine, the part that needs the system's FFmpeg and OpenCV. saccade/_engine.pyi has its types.
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "column_sink.hpp"
#include "flags.hpp"
#include "jobs.hpp"
#include "long_call.hpp"
#include "options/run_options.hpp"
#include "run/download/download.hpp"
#include "run/run.hpp"

namespace saccade::python {
namespace {

void refuse_endless(RunSpec& spec, Clip& clip) {
  const SourceInfo& source = clip.source().info();
  if (source.live && !spec.end)
    throw InputError("'" + source.name + "' is live and never ends: give end=, or use a Tracker");
}

/// Returns a ColumnSink's columns, cells and names, and the warnings.
nb::tuple track(const std::filesystem::path& source, const std::vector<nb::bytes>& flags) {
  auto options = parse_flags<cli::RunOptions>(flags, cli::add_track_options);
  options.spec.source = source;
  RunSpec spec = options.to_track_spec();
  if (!spec.has_targets() && !project::is_project(spec.source)) {
    throw InputError("there is nothing to track: the list of targets is empty");
  }
  std::optional<ColumnSink> sink;
  const nb::list warnings = long_call([&](const KeepGoing& keep_going, const Warn& warn) {
    spec.warn = spec.inform = warn;
    Run run(spec, refuse_endless);
    spec.out.has_quads = run.plan().has_quads();
    run.add_sink(sink.emplace(completed(spec.out, run.executor().project().source, {}, run.plan().measuring)));
    run.execute([&](std::int64_t /*done*/, std::int64_t /*total*/) { return keep_going(); });
    if (run.measurements()) std::ranges::for_each(run.measurements()->warnings, warn);
    if (const auto recording = run.recording(); recording && !recording->to_check.empty()) {
      warn(recording->to_check_text());
    }
  });
  const std::vector<double>& cells = sink->cells();
  return nb::make_tuple(sink->columns(), nb::bytes(cells.data(), cells.size() * sizeof(double)), sink->names(),
                        warnings);
}

std::filesystem::path fetch(const std::filesystem::path& chosen, const std::string& name) {
  const PublishedModel& model = model_called(name);
  const ModelLocation location(chosen);
  long_call([&](const KeepGoing& keep_going, const Warn& /*warn*/) {
    fetch_model(model, location, [&](std::int64_t /*done*/, std::int64_t /*total*/) { return keep_going(); });
  });
  return location.folder(model);
}

}  // namespace
}  // namespace saccade::python

NB_MODULE(_engine, module) {
  using namespace saccade::python;
  nb::module_::import_("saccade._tracker");  // For the exceptions.
  module.def("track", track);
  module.def("fetch_model", fetch);
  bind_jobs(module);
}
