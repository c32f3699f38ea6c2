#include "workbench/snapshot_memory.hpp"

#include <bit>
#include <cstring>

#if SACCADE_HAS_CUDA
#include "cuda/resources.hpp"
#endif

namespace saccade::workbench {

SnapshotMemory::SnapshotMemory(Backend backend)
    : storage_(backend == Backend::cuda ? Storage::device : Storage::pageable), frames_(storage_) {
#if SACCADE_HAS_CUDA
  if (storage_ == Storage::device) stream_ = cuda::make_stream();
#endif
}

std::shared_ptr<void> SnapshotMemory::buffer(std::size_t bytes) {
  const std::size_t size = std::bit_ceil(bytes);
  return buffers_.try_emplace(size, storage_).first->second.buffer(size);
}

std::shared_ptr<const void> SnapshotMemory::copy(const void* data, std::size_t bytes) {
  const std::shared_ptr<void> result = buffer(bytes);
  if (!stream_) std::memcpy(result.get(), data, bytes);
#if SACCADE_HAS_CUDA
  if (stream_) cuda::check(cudaMemcpyAsync(result.get(), data, bytes, cudaMemcpyDefault, cuda::native(stream())));
#endif
  wait();
  return result;
}

Frame SnapshotMemory::bring(const Frame& frame) const {
  return frame.image.memory == memory() ? frame : frames_.copy(frame);
}

void SnapshotMemory::wait() const {
#if SACCADE_HAS_CUDA
  if (stream_) cuda::check(cudaStreamSynchronize(cuda::native(stream())));
#endif
}

}  // namespace saccade::workbench
