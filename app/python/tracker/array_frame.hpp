#pragma once

#include <nanobind/ndarray.h>

#include "gpu.hpp"

namespace saccade::python {

namespace nb = nanobind;

/// A frame that Python has lent, through DLPack or the buffer protocol. Make it and destroy it with the GIL.
class ArrayFrame {
 public:
  /// Three channels are in the order `colour`. For an array on the GPU, `gpu`'s stream is made to wait for the work
  /// that its owner has queued. `gpu` is null on the CPU backend. Raises TypeError or ValueError with the cause.
  ArrayFrame(nb::handle frame, PixelFormat colour, const Gpu* gpu);

  [[nodiscard]] const Pixels& pixels() const { return pixels_; }

 private:
  nb::ndarray<nb::ro> array_;
  Pixels pixels_;
};

}  // namespace saccade::python
