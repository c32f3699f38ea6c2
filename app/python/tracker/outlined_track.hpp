#pragma once

#include <nanobind/nanobind.h>

#include <saccade/track.hpp>

#include "gpu.hpp"

namespace saccade::python {

namespace nb = nanobind;

/// A mask, with what it takes to make a picture of it.
struct Outline {
  Mask mask;
  int width = 0;
  int height = 0;
  std::shared_ptr<const Gpu> gpu;  ///< Null on the CPU backend.
};

/// Python's Track. Its fields become objects only when they are read, so that many targets cost a call little.
struct OutlinedTrack {
  Track track;
  std::shared_ptr<const Outline> outline;  ///< Null without the fovea.
  nb::object picture{};                    ///< The mask, once it has been read.
};

void bind_track(nb::module_& module);

}  // namespace saccade::python
