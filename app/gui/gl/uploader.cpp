#include "gui/gl/uploader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <saccade/errors.hpp>
#include <utility>

#if SACCADE_HAS_CUDA
#include "cuda/interop/gl_objects.hpp"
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

std::size_t Uploader::add(const Rows& rows) {
  constexpr std::size_t alignment = 256;
  pieces_.push_back({rows, size_});
  size_ += (rows.row_bytes * rows.count + alignment - 1) / alignment * alignment;
  return pieces_.back().offset;
}

void Uploader::add(const Rows& rows, Texture& texture, bool direct) {
  add(rows);
  pieces_.back().texture = &texture;
  pieces_.back().direct = direct;
}

void Uploader::upload() {
  const std::vector<Piece> pieces = std::exchange(pieces_, {});
  const std::size_t size = std::exchange(size_, 0);
  if (size == 0) return;
  const auto unbind = [](Buffer*) { glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0); };
  const std::unique_ptr<Buffer, decltype(unbind)> bound(&buffer_, unbind);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_.name());
  const bool on_device =
      std::ranges::all_of(pieces, [](const Piece& piece) { return piece.rows.memory == Memory::device; });
  const bool by_interop = on_device && has_interop() && upload_by_interop(pieces, size);
  if (!by_interop) upload_by_host(pieces, size);
  for (const Piece& piece : pieces) {
    if (piece.texture && !(by_interop && piece.direct)) piece.texture->fill(piece.offset);
  }
}

bool Uploader::upload_by_interop([[maybe_unused]] const std::vector<Piece>& pieces, [[maybe_unused]] std::size_t size) {
#if SACCADE_HAS_CUDA
  using cuda::GlObject;
  try {
    if (!writer_) writer_ = std::make_shared<cuda::GlWriter>();
    if (!shared_ || size > shared_size_) {
      shared_.reset();
      shared_size_ = std::bit_ceil(size);
      glBufferData(GL_PIXEL_UNPACK_BUFFER, static_cast<GLsizeiptr>(shared_size_), nullptr, GL_DYNAMIC_COPY);
      shared_ = std::make_shared<GlObject>(GlObject::Kind::buffer, buffer_.name());
    }
    std::vector<cuda::GlCopy> copies;
    copies.reserve(pieces.size());
    for (const auto& [rows, offset, texture, direct] : pieces) {
      if (direct && !texture->hold)
        texture->hold = std::make_shared<GlObject>(GlObject::Kind::texture, texture->name());
      copies.push_back(
          {{rows.data, rows.pitch, rows.row_bytes, rows.count, offset}, (direct ? texture->hold : shared_).get()});
    }
    writer_->write(copies);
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
  for (const auto& [rows, offset, texture, direct] : pieces) {
    if (texture) texture->hold.reset();
#if SACCADE_HAS_CUDA
    if (rows.memory == Memory::device) {
      cuda::download({rows.data, rows.pitch, rows.row_bytes, rows.count, offset}, mapped.get());
      continue;
    }
#endif
    for (std::size_t row = 0; row < rows.count; ++row) {
      std::memcpy(static_cast<std::byte*>(mapped.get()) + offset + row * rows.row_bytes,
                  static_cast<const std::byte*>(rows.data) + row * rows.pitch, rows.row_bytes);
    }
  }
}

}  // namespace saccade::gui::gl
