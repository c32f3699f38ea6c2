#pragma once

#include <cuda_runtime_api.h>

#include <functional>

#include "core/primitives/grid.hpp"

// NPP's counterparts of the primitives. Each function opens the library, or throws Unavailable, and returns a call that
// queues the work for one image.
namespace saccade::bench::npp {

using Call = std::function<void(const Bytes& image)>;

/// NPP has no plain SSD: this one also normalises.
[[nodiscard]] Call ssd_map(const Bytes& pattern, const Grid<float>& costs, cudaStream_t stream);
[[nodiscard]] Call integrate(const Grid<int>& sums, const Grid<double>& squares, cudaStream_t stream);
[[nodiscard]] Call box_filter(int radius, const Grid<std::uint8_t>& blurred, cudaStream_t stream);

}  // namespace saccade::bench::npp
