// saccade._tracker, which needs none of the libraries that read video. saccade/_tracker.pyi has its types.
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "../spelling.hpp"
#include "array_tracker.hpp"

namespace saccade::python {
namespace {

void set_error(PyObject* type, const Error& error) { PyErr_SetObject(type, decoded(spelled(message_of(error))).ptr()); }

/// They serve saccade._engine too.
void bind_errors(nb::module_& module) {
  PyObject* device_error =
      PyErr_NewExceptionWithDoc("saccade.DeviceError", "CUDA was asked for and is missing, or one of its calls failed.",
                                PyExc_RuntimeError, nullptr);
  module.attr("DeviceError") = nb::handle(device_error);
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* device_type) {
        try {
          std::rethrow_exception(thrown);
        } catch (const InputError& error) {
          set_error(PyExc_ValueError, error);
        } catch (const DeviceError& error) {
          set_error(static_cast<PyObject*>(device_type), error);
        } catch (const Error& error) {
          set_error(PyExc_OSError, error);
        }
      },
      device_error);
}

void bind_enums(nb::module_& module) {
  nb::enum_<Backend>(module, "Backend")
      .value("auto", Backend::automatic)
      .value("cuda", Backend::cuda)
      .value("cpu", Backend::cpu);
  nb::enum_<FoveaMode>(module, "FoveaMode")
      .value("auto", FoveaMode::automatic)
      .value("on", FoveaMode::on)
      .value("sparse", FoveaMode::sparse)
      .value("off", FoveaMode::off);
  nb::enum_<Extent>(module, "Extent")
      .value("detail", Extent::detail)
      .value("part", Extent::part)
      .value("whole", Extent::whole);
}

void make_tracker(ArrayTracker* place, Backend backend, std::uint64_t seed, FoveaMode mode, int threads,
                  const ModelLocation& model, double live_fps, bool rgb) {
  new (place) ArrayTracker({.backend = backend, .threads = threads, .seed = seed, .tuning = {}}, {mode, model},
                           live_fps, rgb ? PixelFormat::rgb : PixelFormat::bgr);
}

/// Takes the numbers of a box, a quad or a marker.
OutlinedTrack start_drawn(ArrayTracker& self, std::optional<TargetId> id, nb::handle frame,
                          const std::vector<float>& numbers) {
  return self.start(id, frame, Geometry::of_numbers(numbers));
}

using Points = std::vector<std::array<float, 2>>;

OutlinedTrack start_at_points(ArrayTracker& self, std::optional<TargetId> id, nb::handle frame, const Points& inside,
                              const Points& outside, Extent extent) {
  Prompt prompt{.extent = extent};
  for (const auto& [x, y] : inside) prompt.clicks.push_back({x, y, true});
  for (const auto& [x, y] : outside) prompt.clicks.push_back({x, y, false});
  return self.start(id, frame, prompt);
}

/// A box, a score and a class.
using DetectionFields = std::tuple<std::array<float, 4>, float, std::string>;

nb::list update(ArrayTracker& self, nb::handle frame, const std::optional<std::vector<DetectionFields>>& given,
                std::optional<float> min_score) {
  if (!given) return self.update(frame, std::nullopt, min_score);
  std::vector<Detection> detections;
  for (const auto& [box, score, name] : *given) detections.push_back({{box[0], box[1], box[2], box[3]}, score, name});
  return self.update(frame, std::move(detections), min_score);
}

void tune(ArrayTracker& self, std::optional<int> particles, std::optional<float> motion,
          std::optional<float> learning_rate, std::optional<float> prefilter) {
  self.tune([&](Tuning& tuning) {
    tuning = {particles.value_or(tuning.particles), motion.value_or(tuning.motion),
              learning_rate.value_or(tuning.learning_rate), prefilter.value_or(tuning.prefilter)};
  });
}

void bind_tracker(nb::module_& module) {
  const auto id = nb::arg("id").none();
  const auto frame = nb::arg("frame").none();  // So that None gets ArrayFrame's message.
  nb::class_<ModelLocation>(module, "ModelLocation", nb::is_weak_referenceable())
      .def(nb::init<std::filesystem::path>())
      .def_prop_ro("folder", [](const ModelLocation& location) { return location.folder(); });
  nb::class_<ArrayTracker>(module, "ArrayTracker")
      .def("__init__", make_tracker)
      .def("start_drawn", start_drawn, id, frame, nb::arg("numbers"))
      .def("start_at_points", start_at_points, id, frame, nb::arg("inside"), nb::arg("outside"), nb::arg("extent"))
      .def("remove", &ArrayTracker::remove)
      .def("update", update, frame, nb::arg("detections").none() = nb::none(), nb::arg("min_score").none() = nb::none())
      .def("close_up", &ArrayTracker::close_up, nb::arg("id"), frame)
      .def("tune", tune, nb::arg("particles").none(), nb::arg("motion").none(), nb::arg("learning_rate").none(),
           nb::arg("prefilter").none())
      .def("take_warnings", [](ArrayTracker& self) { return decoded(self.take_warnings()); })
      .def_prop_ro("uses_cuda", &ArrayTracker::uses_cuda)
      .def_prop_ro("cpp_time_ns", [](const ArrayTracker& self) { return self.cpp_time().count(); });
}

}  // namespace
}  // namespace saccade::python

NB_MODULE(_tracker, module) {
  using namespace saccade::python;
  nb::set_leak_warnings(false);  // A tracker that a daemon thread still holds at exit is no fault.
  module.attr("version") = SACCADE_VERSION;
  module.attr("has_cuda") = SACCADE_HAS_CUDA != 0;
  bind_errors(module);
  bind_enums(module);
  bind_track(module);
  bind_tracker(module);
}
