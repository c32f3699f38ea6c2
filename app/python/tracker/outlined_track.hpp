#pragma once

#include <nanobind/nanobind.h>

#include "core/observation.hpp"
#include "gpu.hpp"

namespace saccade::python {

namespace nb = nanobind;

/// What it takes to make a picture of a mask.
struct Canvas {
  int width = 0;
  int height = 0;
  std::shared_ptr<const Gpu> gpu;  ///< Null on the CPU backend.
};

/// Python's Track. Its fields become objects only when they are read, so that many targets cost a call little.
struct OutlinedTrack {
  Observation row;
  std::optional<Canvas> canvas{};  ///< Empty without the fovea.
  nb::object picture{};            ///< The mask, once it has been read.
};

void bind_track(nb::module_& module);

}  // namespace saccade::python
