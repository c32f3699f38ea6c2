#include "core/nn/elementwise.hpp"
#include "cuda/nn/elementwise.cuh"

namespace saccade::nn {

template void queue_elementwise(const Copy&, cuda::KernelChain&);
template void queue_elementwise(const Import&, cuda::KernelChain&);
template void queue_elementwise(const Add&, cuda::KernelChain&);
template void queue_elementwise(const Im2col&, cuda::KernelChain&);
template void queue_elementwise(const Pool&, cuda::KernelChain&);
template void queue_elementwise(const Enlarge&, cuda::KernelChain&);
template void queue_elementwise(const Rope&, cuda::KernelChain&);
template void queue_elementwise(const Depthwise&, cuda::KernelChain&);

}  // namespace saccade::nn
