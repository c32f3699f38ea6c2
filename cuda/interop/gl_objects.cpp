#include "cuda/interop/gl_objects.hpp"

#include <cuda_gl_interop.h>

#include <algorithm>
#include <array>
#include <vector>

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

/// The object is mapped. Its address may change at every map.
void queue_copy(const GlCopy& copy, cudaStream_t stream) {
  const RowCopy& rows = copy.rows;
  if (copy.to->kind() == GlObject::Kind::texture) {
    cudaArray_t texels = nullptr;
    check(cudaGraphicsSubResourceGetMappedArray(&texels, copy.to->resource(), 0, 0));
    check(cudaMemcpy2DToArrayAsync(texels, 0, 0, rows.data, rows.pitch, rows.row_bytes, rows.rows,
                                   cudaMemcpyDeviceToDevice, stream));
  } else {
    void* buffer = nullptr;
    std::size_t size = 0;
    check(cudaGraphicsResourceGetMappedPointer(&buffer, &size, copy.to->resource()));
    queue_copy(rows, buffer, stream);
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

GlObject::GlObject(Kind kind, unsigned name) : kind_(kind) {
  constexpr unsigned flags = cudaGraphicsRegisterFlagsWriteDiscard;
  cudaGraphicsResource_t resource = nullptr;
  check(kind == Kind::buffer ? cudaGraphicsGLRegisterBuffer(&resource, name, flags)
                             : cudaGraphicsGLRegisterImage(&resource, name, GL_TEXTURE_2D, flags));
  resource_.reset(resource);
}

void GlWriter::write(std::span<const GlCopy> copies) {
  std::vector<cudaGraphicsResource_t> resources;
  for (const GlCopy& copy : copies) {
    if (std::ranges::count(resources, copy.to->resource()) == 0) resources.push_back(copy.to->resource());
  }
  const auto count = static_cast<int>(resources.size());
  check(cudaGraphicsMapResources(count, resources.data(), stream_.get()));
  for (const GlCopy& copy : copies) queue_copy(copy, stream_.get());
  check(cudaGraphicsUnmapResources(count, resources.data(), stream_.get()));
  check(cudaStreamSynchronize(stream_.get()));
}

void download(const RowCopy& copy, void* buffer) {
  queue_copy(copy, buffer, cudaStreamPerThread);
  check(cudaStreamSynchronize(cudaStreamPerThread));
}

}  // namespace saccade::cuda
