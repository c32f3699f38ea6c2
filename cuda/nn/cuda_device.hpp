#pragma once

#include "core/nn/device.hpp"

namespace saccade::cuda {

/// The CUDA backend of networks, in half precision, on the calling thread's current device. Throws DeviceError if
/// cuBLASLt cannot be loaded.
[[nodiscard]] std::unique_ptr<nn::Device> make_nn_device();

/// Throws the DeviceError of make_nn_device() if cuBLASLt cannot be loaded, at less cost.
void require_cublas();

/// See saccade::allow_graph_capture().
void allow_capture(bool allowed);

}  // namespace saccade::cuda
