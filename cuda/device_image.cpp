#include "cuda/device_image.hpp"

#include "core/image_layout.hpp"

namespace saccade::cuda {

const Image& DeviceImage::copy_from(const Image& source, cudaStream_t stream) {
  const std::size_t bytes = packed_bytes(source);
  if (bytes > capacity_) {
    storage_ = make_device_array<std::uint8_t>(bytes);
    capacity_ = bytes;
  }
  view_ = packed_like(source, storage_.get(), Memory::device);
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
