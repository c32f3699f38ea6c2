// saccade._tracker, which needs none of the libraries that read video. saccade/_tracker.pyi has its types.
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "array_tracker.hpp"
#include "core/checks.hpp"
#include "fovea/tracker_pair.hpp"

namespace saccade::python {
namespace {

/// A message may quote a file's name, which need not be UTF-8.
void set_error(PyObject* type, const Error& error) {
  PyErr_SetObject(type, nb::steal(PyUnicode_DecodeFSDefault(error.what())).ptr());
}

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

void make_settings(Settings* place, const std::string& backend, std::uint64_t seed, int threads) {
  Settings settings{.threads = threads, .seed = seed, .tuning = {}};
  if (backend != "auto") settings.backend = backend == "cuda" ? Backend::cuda : Backend::cpu;
  check_settings(settings);
  new (place) Settings(settings);
}

void bind_settings(nb::module_& module) {
  nb::class_<Settings>(module, "Settings")
      .def("__init__", make_settings)
      .def("uses_cuda", [](const Settings& self) { return resolve_backend(self.backend) == Backend::cuda; })
      .def("fovea_obstacle", [](const Settings& self) { return fovea::obstacle_on(resolve_backend(self.backend)); });
  nb::class_<fovea::Model>(module, "Model", nb::is_weak_referenceable()).def(nb::init<const std::filesystem::path&>());
}

void bind_tracker(nb::module_& module) {
  using Id = std::optional<TargetId>;
  const auto id = nb::arg("id").none();
  const auto frame = nb::arg("frame").none();  // So that None gets ArrayFrame's message.
  nb::class_<ArrayTracker>(module, "ArrayTracker")
      .def(
          "__init__",
          [](ArrayTracker* place, const Settings& settings, bool rgb, const fovea::Model* model) {
            new (place) ArrayTracker(settings, rgb ? PixelFormat::rgb : PixelFormat::bgr, model);
          },
          nb::arg("settings"), nb::arg("rgb"), nb::arg("model").none())
      .def(
          "start_in_box",
          [](ArrayTracker& self, Id target, nb::handle array, const std::array<float, 4>& box) {
            return self.start_in_box(target, array, {box[0], box[1], box[2], box[3]});
          },
          id, frame, nb::arg("box"))
      .def(
          "start_at_point",
          [](ArrayTracker& self, Id target, nb::handle array, const std::array<float, 2>& point) {
            return self.start_at_point(target, array, {point[0], point[1]});
          },
          id, frame, nb::arg("point"))
      .def("remove", &ArrayTracker::remove)
      .def("update", &ArrayTracker::update, frame)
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
  bind_settings(module);
  bind_track(module);
  bind_tracker(module);
}
