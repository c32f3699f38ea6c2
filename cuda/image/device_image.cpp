#include "cuda/image/device_image.hpp"

#include <algorithm>

#include "core/image_layout.hpp"

namespace saccade::cuda {

const Image& DeviceImage::copy_from(const Image& source, cudaStream_t stream) {
  const std::size_t bytes = packed_bytes(source);
  if (bytes > capacity_) {
    storage_ = make_device_array<std::uint8_t>(bytes);
    capacity_ = bytes;
  }
  view_ = packed_like(source, storage_.get(), Memory::device);
  const Image packed = packed_like(source, source.planes[0].data, source.memory);
  const auto same_plane = [](const Plane& a, const Plane& b) { return a.data == b.data && a.pitch == b.pitch; };
  if (std::equal(packed.planes.begin(), packed.planes.begin() + plane_count(source.format), source.planes.begin(),
                 same_plane)) {
    // Planes that only happen to adjoin may lie in two allocations, which one copy must not span.
    if (cudaMemcpyAsync(storage_.get(), source.planes[0].data, bytes, cudaMemcpyDefault, stream) == cudaSuccess)
      return view_;
    cudaGetLastError();
  }
  for (int plane = 0; plane < plane_count(source.format); ++plane) {
    const auto [row_bytes, rows] = plane_size(source, plane);
    const Plane& from = source.planes[plane];
    std::uint8_t* to = storage_.get() + (view_.planes[plane].data - storage_.get());
    if (from.pitch == row_bytes) {
      check(cudaMemcpyAsync(to, from.data, static_cast<std::size_t>(row_bytes) * rows, cudaMemcpyDefault, stream));
    } else {
      check(cudaMemcpy2DAsync(to, row_bytes, from.data, from.pitch, row_bytes, rows, cudaMemcpyDefault, stream));
    }
  }
  return view_;
}

}  // namespace saccade::cuda
