// saccade._engine, the part that needs the system's FFmpeg and OpenCV. saccade/_engine.pyi has its types.
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "clip_rows.hpp"
#include "engine/model/download.hpp"
#include "jobs.hpp"
#include "long_call.hpp"

namespace saccade::python {
namespace {

void make_fovea(FoveaOptions* place, const std::string& mode, const std::optional<std::filesystem::path>& model) {
  new (place) FoveaOptions{FoveaMode::automatic, ModelLocation(model.value_or(""))};
  if (mode != "auto") place->mode = mode == "on" ? FoveaMode::on : FoveaMode::off;
}

/// Each target is the text of --box, or of --point if its flag is set.
nb::tuple track(const std::filesystem::path& source, const std::vector<std::pair<std::string, bool>>& targets,
                const std::string& start, const std::optional<std::string>& end, const Settings& settings,
                const FoveaOptions& fovea) {
  ClipRequest request{source.string(), {}, parse_position(start), {}, settings, fovea};
  if (end) request.end = parse_position(*end);
  std::vector<std::string> names;
  names.reserve(targets.size());
  for (const auto& [text, is_point] : targets)
    names.push_back(request.targets.emplace_back(is_point ? parse_point(text) : parse_target(text)).name);
  std::vector<Row> rows;
  const nb::list warnings =
      long_call([&](const KeepGoing& keep_going, const Warn& warn) { rows = track_clip(request, keep_going, warn); });
  return nb::make_tuple(nb::bytes(rows.data(), rows.size() * sizeof(Row)), names, warnings);
}

void fetch(const std::filesystem::path& folder) {
  long_call([&](const KeepGoing& keep_going, const Warn& /*warn*/) {
    fetch_model(folder, [&](std::int64_t /*done*/, std::int64_t /*total*/) { return keep_going(); });
  });
}

}  // namespace
}  // namespace saccade::python

NB_MODULE(_engine, module) {
  using namespace saccade::python;
  nb::module_::import_("saccade._tracker");  // For Settings and the exceptions.
  nb::class_<saccade::FoveaOptions>(module, "Fovea")
      .def("__init__", make_fovea, nb::arg("mode"), nb::arg("model").none());
  module.def("track_clip", track, nb::arg("source"), nb::arg("targets"), nb::arg("start"), nb::arg("end").none(),
             nb::arg("settings"), nb::arg("fovea"));
  module.def("fetch_model", fetch);
  bind_jobs(module);
}
