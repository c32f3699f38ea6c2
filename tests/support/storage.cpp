#include "support/storage.hpp"

#if SACCADE_HAS_CUDA
#include "cuda/resources.hpp"
#endif

namespace saccade::test {

Storage::Storage(std::vector<std::uint8_t> bytes, Memory memory) : size_(bytes.size()), memory_(memory) {
  const auto owner = std::make_shared<std::vector<std::uint8_t>>(std::move(bytes));
  data_ = {owner, owner->data()};
#if SACCADE_HAS_CUDA
  if (memory == Memory::device) {
    data_ = cuda::make_device_array<std::uint8_t>(size_);
    cuda::check(cudaMemcpy(data(), owner->data(), size_, cudaMemcpyHostToDevice));
    cuda::check(cudaDeviceSynchronize());
  }
#endif
}

std::vector<std::uint8_t> Storage::read() const {
  if (memory_ == Memory::host) return {data(), data() + size_};
  std::vector<std::uint8_t> bytes(size_);
#if SACCADE_HAS_CUDA
  cuda::check(cudaDeviceSynchronize());
  cuda::check(cudaMemcpy(bytes.data(), data(), size_, cudaMemcpyDeviceToHost));
#endif
  return bytes;
}

}  // namespace saccade::test
