#include "media/frame.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <mutex>
#include <new>
#include <vector>

#include "core/image_layout.hpp"

#if SACCADE_HAS_CUDA
#include "cuda/resources.hpp"
#endif

namespace saccade {
namespace {

constexpr std::align_val_t alignment{64};
constexpr std::size_t huge_page = 2 << 20;

using Block = std::unique_ptr<std::uint8_t, void (*)(std::uint8_t*)>;

#if SACCADE_HAS_CUDA
/// CUDA launches no kernel while it pins memory. That takes it a millisecond for a frame of 1080p, but a seventh of
/// that if the pages are huge and there already. Null where memory cannot be pinned in this way.
Block pinned_huge_pages(std::size_t bytes) {
  Block block(static_cast<std::uint8_t*>(std::aligned_alloc(huge_page, bytes)),
              [](std::uint8_t* data) { std::free(data); });
  if (!block) throw std::bad_alloc();
  madvise(block.get(), bytes, MADV_HUGEPAGE);
  constexpr std::size_t page = 4096;
  for (std::size_t at = 0; at < bytes; at += page) block.get()[at] = 0;
  if (cudaHostRegister(block.get(), bytes, cudaHostRegisterDefault) != cudaSuccess) {
    cudaGetLastError();
    return {nullptr, nullptr};
  }
  return {block.release(), [](std::uint8_t* data) {
            cudaHostUnregister(data);
            std::free(data);
          }};
}
#endif

Block allocate(std::size_t bytes, [[maybe_unused]] Storage storage) {
#if SACCADE_HAS_CUDA
  if (storage == Storage::device) {
    return {cuda::make_device_array<std::uint8_t>(bytes).release(),
            [](std::uint8_t* data) { cuda::Releaser<cudaFree>()(data); }};
  }
  if (storage == Storage::pinned) {
    if (bytes >= huge_page) {
      if (Block block = pinned_huge_pages(pinned_size(bytes))) return block;
    }
    return {cuda::make_pinned_array<std::uint8_t>(bytes).release(),
            [](std::uint8_t* data) { cuda::Releaser<cudaFreeHost>()(data); }};
  }
#endif
  return {static_cast<std::uint8_t*>(::operator new(bytes, alignment)),
          [](std::uint8_t* data) { ::operator delete(data, alignment); }};
}

void copy_pixels(const Image& from, const Image& to, [[maybe_unused]] Stream stream) {
  [[maybe_unused]] const bool by_cuda = from.memory == Memory::device || to.memory == Memory::device;
  for (int plane = 0; plane < plane_count(from.format); ++plane) {
    const auto [row_bytes, rows] = plane_size(from, plane);
    const auto [data, pitch] = from.planes[plane];
#if SACCADE_HAS_CUDA
    if (by_cuda) {
      cuda::check(cudaMemcpy2DAsync(writable(to, plane), row_bytes, data, pitch, row_bytes, rows, cudaMemcpyDefault,
                                    cuda::native(stream)));
      continue;
    }
#endif
    for (int y = 0; y < rows; ++y) std::memcpy(writable(to, plane, y), data + y * pitch, row_bytes);
  }
#if SACCADE_HAS_CUDA
  if (by_cuda) cuda::check(cudaStreamSynchronize(cuda::native(stream)));
#endif
}

}  // namespace

std::size_t pinned_size(std::size_t bytes) {
  return bytes < huge_page ? bytes : (bytes + huge_page - 1) / huge_page * huge_page;
}

/// The idle buffers. All have the size that was last asked for.
struct FramePool::Shelf {
  Storage storage = Storage::pageable;
  std::mutex mutex;
  std::size_t bytes = 0;
  std::vector<Block> idle;

  Block take(std::size_t wanted) {
    std::unique_lock lock(mutex);
    if (wanted != bytes) idle.clear();
    bytes = wanted;
    if (idle.empty()) {
      lock.unlock();  // Pinning takes a millisecond, and whoever lets a frame go must not wait for that.
      return allocate(wanted, storage);
    }
    Block block = std::move(idle.back());
    idle.pop_back();
    return block;
  }

  void put_back(Block block, std::size_t size) {
    const std::lock_guard lock(mutex);
    if (size == bytes) idle.push_back(std::move(block));
  }
};

FramePool::FramePool(Storage storage) : shelf_(std::make_shared<Shelf>()) { shelf_->storage = storage; }

std::shared_ptr<std::uint8_t> FramePool::buffer(std::size_t bytes) const {
  Block block = shelf_->take(bytes);
  const auto release = block.get_deleter();
  return {block.release(),
          [shelf = shelf_, release, bytes](std::uint8_t* data) { shelf->put_back({data, release}, bytes); }};
}

Frame FramePool::make(const Image& shape) const {
  constexpr std::size_t slack = 64;  // libav's vector code reads and writes a little past the last row
  std::shared_ptr<std::uint8_t> pixels = buffer(packed_bytes(shape) + slack);
  const Memory memory = shelf_->storage == Storage::device ? Memory::device : Memory::host;
  return {.image = packed_like(shape, pixels.get(), memory), .pixels = std::move(pixels)};
}

Frame FramePool::copy(const Frame& frame, Stream stream) const {
  Frame result = make(frame.image);
  result.index = frame.index;
  result.time_s = frame.time_s;
  copy_pixels(frame.image, result.image, stream);
  return result;
}

Frame FramePool::on_host(const Frame& frame) const { return frame.image.memory == Memory::host ? frame : copy(frame); }

}  // namespace saccade
