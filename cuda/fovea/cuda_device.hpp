#pragma once

#include "core/fovea/network/device.hpp"

namespace saccade::cuda {

/// The fovea's CUDA backend, in half precision, on the calling thread's current device. Throws DeviceError if cuBLASLt
/// cannot be loaded.
[[nodiscard]] std::unique_ptr<fovea::Device> make_fovea_device();

/// See fovea::allow_graph_capture().
void allow_capture(bool allowed);

}  // namespace saccade::cuda
