#pragma once

#include <memory>

#include "core/tracking/engine.hpp"

namespace saccade::cuda {

/// The CUDA backend, on the calling thread's current device.
[[nodiscard]] std::unique_ptr<tracking::Engine> make_engine();

}  // namespace saccade::cuda
