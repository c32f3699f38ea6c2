#include "core/segmentation/sam2/borders.hpp"
#include "cuda/nn/elementwise.cuh"

// The kernels of SAM 2.1's own operations.
namespace saccade::nn {

template void queue_elementwise(const sam2::Crop&, Stream);
template void queue_elementwise(const sam2::Recollect&, Stream);
template void queue_elementwise(const sam2::DrawMasks&, Stream);
template void queue_elementwise(const sam2::EmbedMask&, Stream);
template void queue_elementwise(const sam2::Remember&, Stream);

}  // namespace saccade::nn
