#pragma once

#include "core/fovea/network/device.hpp"

namespace saccade::cpu {

/// The fovea's CPU backend, in single precision. 0 threads means one a core; their number has no effect on results.
[[nodiscard]] std::unique_ptr<fovea::Device> make_fovea_device(int threads);

}  // namespace saccade::cpu
