#include "gui/gl/uploader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <saccade/errors.hpp>
#include <utility>

#if SACCADE_HAS_CUDA
#include "cuda/interop/gl_buffer.hpp"
#endif

namespace saccade::gui::gl {

Uploader::Uploader(bool allow_interop) {
  if (!SACCADE_HAS_CUDA) obstacle_ = "this build has no CUDA";
  if (!allow_interop) obstacle_ = "interop is turned off";
}

bool Uploader::has_interop() {
#if SACCADE_HAS_CUDA
  if (!std::exchange(probed_, true) && obstacle_.empty()) {
    if (const std::optional<std::string> obstacle = cuda::interop_obstacle()) {
      obstacle_ = fmt::format("{} ({})", *obstacle, reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
    }
  }
#endif
  return obstacle_.empty();
}

std::size_t Uploader::add(const void* data, std::size_t pitch, std::size_t row_bytes, std::size_t rows, Memory memory) {
  constexpr std::size_t alignment = 256;
  pieces_.push_back({data, pitch, row_bytes, rows, size_, memory});
  size_ += (row_bytes * rows + alignment - 1) / alignment * alignment;
  return pieces_.back().offset;
}

void Uploader::upload() {
  const std::vector<Piece> pieces = std::exchange(pieces_, {});
  const std::size_t size = std::exchange(size_, 0);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_.name());
  if (size == 0) return;
  const bool on_device = std::ranges::all_of(pieces, [](const Piece& piece) { return piece.memory == Memory::device; });
  if (!on_device || !has_interop() || !upload_by_interop(pieces, size)) upload_by_host(pieces, size);
}

bool Uploader::upload_by_interop([[maybe_unused]] const std::vector<Piece>& pieces, [[maybe_unused]] std::size_t size) {
#if SACCADE_HAS_CUDA
  try {
    if (!shared_ || size > shared_size_) {
      shared_.reset();
      shared_size_ = std::bit_ceil(size);
      glBufferData(GL_PIXEL_UNPACK_BUFFER, static_cast<GLsizeiptr>(shared_size_), nullptr, GL_DYNAMIC_COPY);
      shared_ = std::make_shared<cuda::GlBuffer>(buffer_.name());
    }
    std::vector<cuda::RowCopy> copies;
    copies.reserve(pieces.size());
    for (const Piece& piece : pieces)
      copies.push_back({piece.data, piece.pitch, piece.row_bytes, piece.rows, piece.offset});
    shared_->fill(copies);
    return true;
  } catch (const DeviceError& error) {
    obstacle_ = fmt::format("interop failed: {}", error.what());
  }
#endif
  return false;
}

void Uploader::upload_by_host(const std::vector<Piece>& pieces, std::size_t size) {
  shared_.reset();
  // New storage each time, so that the driver need not wait for the drawing that reads the old.
  glBufferData(GL_PIXEL_UNPACK_BUFFER, static_cast<GLsizeiptr>(size), nullptr, GL_STREAM_DRAW);
  const auto unmap = [](void*) { glUnmapBuffer(GL_PIXEL_UNPACK_BUFFER); };
  const std::unique_ptr<void, decltype(unmap)> mapped(glMapBuffer(GL_PIXEL_UNPACK_BUFFER, GL_WRITE_ONLY), unmap);
  if (!mapped) throw Error("OpenGL has too little memory for the picture");
  for (const Piece& piece : pieces) {
#if SACCADE_HAS_CUDA
    if (piece.memory == Memory::device) {
      cuda::download({piece.data, piece.pitch, piece.row_bytes, piece.rows, piece.offset}, mapped.get());
      continue;
    }
#endif
    for (std::size_t row = 0; row < piece.rows; ++row) {
      std::memcpy(static_cast<std::byte*>(mapped.get()) + piece.offset + row * piece.row_bytes,
                  static_cast<const std::byte*>(piece.data) + row * piece.pitch, piece.row_bytes);
    }
  }
}

}  // namespace saccade::gui::gl
