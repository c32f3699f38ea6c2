#include "core/segmentation/sam2/borders.hpp"
#include "cuda/nn/elementwise.cuh"

// The kernels of SAM 2.1's own operations.
namespace saccade::nn {

template void queue_elementwise(const sam2::Crop&, cuda::KernelChain&);
template void queue_elementwise(const sam2::Recollect&, cuda::KernelChain&);
template void queue_elementwise(const sam2::DrawMasks&, cuda::KernelChain&);
template void queue_elementwise(const sam2::EmbedMask&, cuda::KernelChain&);
template void queue_elementwise(const sam2::Remember&, cuda::KernelChain&);

}  // namespace saccade::nn
