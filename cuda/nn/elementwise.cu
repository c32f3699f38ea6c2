#include "core/nn/elementwise.hpp"
#include "cuda/nn/elementwise.cuh"

namespace saccade::nn {

template void queue_elementwise(const Copy&, Stream);
template void queue_elementwise(const Import&, Stream);
template void queue_elementwise(const Export&, Stream);
template void queue_elementwise(const Add&, Stream);
template void queue_elementwise(const Im2col&, Stream);
template void queue_elementwise(const Pool<2>&, Stream);
template void queue_elementwise(const Pool<3>&, Stream);
template void queue_elementwise(const Enlarge&, Stream);
template void queue_elementwise(const Rope&, Stream);
template void queue_elementwise(const Depthwise<3>&, Stream);
template void queue_elementwise(const Depthwise<7>&, Stream);

}  // namespace saccade::nn
