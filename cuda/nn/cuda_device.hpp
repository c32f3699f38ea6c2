#pragma once

#include "core/nn/device.hpp"

namespace saccade::cuda {

/// The CUDA backend of networks, in half precision, on the calling thread's current device.
[[nodiscard]] std::unique_ptr<nn::Device> make_nn_device();

}  // namespace saccade::cuda
