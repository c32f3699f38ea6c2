#pragma once

#include "core/image/pyramid.hpp"
#include "cuda/kernel_chain.hpp"

namespace saccade::cuda {

/// Queues the filling of a pyramid that has the size of the image. Both are in device memory.
void build_pyramid(const Image& image, const tracking::Pyramid& pyramid, KernelChain& chain);

}  // namespace saccade::cuda
