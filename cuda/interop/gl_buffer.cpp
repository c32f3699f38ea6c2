#include "cuda/interop/gl_buffer.hpp"

#include <cuda_gl_interop.h>

#include <algorithm>
#include <array>

namespace saccade::cuda {
namespace {

void queue_copy(const RowCopy& copy, void* buffer, cudaStream_t stream) {
  void* to = static_cast<std::byte*>(buffer) + copy.offset;
  if (copy.pitch == copy.row_bytes) {
    check(cudaMemcpyAsync(to, copy.data, copy.row_bytes * copy.rows, cudaMemcpyDefault, stream));
  } else {
    check(cudaMemcpy2DAsync(to, copy.row_bytes, copy.data, copy.pitch, copy.row_bytes, copy.rows, cudaMemcpyDefault,
                            stream));
  }
}

}  // namespace

std::optional<std::string> interop_obstacle() {
  std::array<int, 16> devices{};
  unsigned count = 0;
  int current = 0;
  check(cudaGetDevice(&current));
  if (cudaGLGetDevices(&count, devices.data(), devices.size(), cudaGLDeviceListAll) != cudaSuccess) {
    cudaGetLastError();
    return "OpenGL is not on a CUDA device";
  }
  if (std::count(devices.begin(), devices.begin() + count, current) == 0) return "OpenGL is on another GPU";
  return std::nullopt;
}

GlBuffer::GlBuffer(unsigned buffer) {
  cudaGraphicsResource_t resource = nullptr;
  check(cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsWriteDiscard));
  resource_.reset(resource);
}

void GlBuffer::fill(std::span<const RowCopy> copies) {
  cudaGraphicsResource_t resource = resource_.get();
  check(cudaGraphicsMapResources(1, &resource, stream_.get()));
  // The address may change at every map.
  void* buffer = nullptr;
  std::size_t size = 0;
  check(cudaGraphicsResourceGetMappedPointer(&buffer, &size, resource));
  for (const RowCopy& copy : copies) queue_copy(copy, buffer, stream_.get());
  check(cudaGraphicsUnmapResources(1, &resource, stream_.get()));
  check(cudaStreamSynchronize(stream_.get()));
}

void download(const RowCopy& copy, void* buffer) {
  queue_copy(copy, buffer, cudaStreamPerThread);
  check(cudaStreamSynchronize(cudaStreamPerThread));
}

}  // namespace saccade::cuda
