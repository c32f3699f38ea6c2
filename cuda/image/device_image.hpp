#pragma once

#include "cuda/resources.hpp"

namespace saccade::cuda {

/// A copy of an image in device memory. Its storage grows to the largest image that it has held.
class DeviceImage {
 public:
  /// Queues the copy on `stream`. The source, on the host or the device, must last until the stream gets there.
  const Image& copy_from(const Image& source, cudaStream_t stream);

  [[nodiscard]] const Image& view() const { return view_; }

 private:
  DeviceArray<std::uint8_t> storage_;
  std::size_t capacity_ = 0;
  Image view_;
};

}  // namespace saccade::cuda
