#include "core/detection/detr/operations.hpp"
#include "core/detection/yunet/operations.hpp"
#include "cuda/nn/elementwise.cuh"

// The kernels of the detectors' own operations.
namespace saccade::nn {

template void queue_elementwise(const detr::Blocks&, Stream);
template void queue_elementwise(const yunet::Resample&, Stream);
template void queue_elementwise(const yunet::Stem&, Stream);
template void queue_elementwise(const yunet::Separable<16, 16, 2>&, Stream);
template void queue_elementwise(const yunet::Separable<16, 32, 1>&, Stream);
template void queue_elementwise(const yunet::Separable<32, 32, 1>&, Stream);
template void queue_elementwise(const yunet::Separable<32, 64, 1>&, Stream);
template void queue_elementwise(const yunet::Separable<64, 64, 2>&, Stream);
template void queue_elementwise(const yunet::Separable<64, 64, 1>&, Stream);
template void queue_elementwise(const yunet::Separable<64, 16, 1>&, Stream);

}  // namespace saccade::nn
