#pragma once

#include <nanobind/nanobind.h>

namespace saccade::python {

/// The jobs of `saccade batch`, for saccade.ray to spread over machines.
void bind_jobs(nanobind::module_& module);

}  // namespace saccade::python
