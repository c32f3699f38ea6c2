#include "core/nn/elementwise.hpp"
#include "cuda/nn/elementwise.cuh"

namespace saccade::nn {

template void queue_elementwise(const Copy&, cuda::KernelChain&);
template void queue_elementwise(const Import&, cuda::KernelChain&);
template void queue_elementwise(const Export&, cuda::KernelChain&);
template void queue_elementwise(const Add&, cuda::KernelChain&);
template void queue_elementwise(const Im2col&, cuda::KernelChain&);
template void queue_elementwise(const Pool<2>&, cuda::KernelChain&);
template void queue_elementwise(const Pool<3>&, cuda::KernelChain&);
template void queue_elementwise(const Enlarge&, cuda::KernelChain&);
template void queue_elementwise(const Rope&, cuda::KernelChain&);
template void queue_elementwise(const Depthwise<3>&, cuda::KernelChain&);
template void queue_elementwise(const Depthwise<7>&, cuda::KernelChain&);

}  // namespace saccade::nn
