#include "gui/gl/thumbnail_textures.hpp"

#include <bit>

namespace saccade::gui::gl {

ImTextureID ThumbnailTextures::of(const std::shared_ptr<const workbench::Thumbnail>& thumbnail) {
  shown_.insert(earlier_.extract(thumbnail));
  const auto [entry, is_new] = shown_.try_emplace(thumbnail);
  Texture& texture = entry->second;
  if (is_new) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    texture.prepare(thumbnail->side, thumbnail->side, {GL_RGB8, GL_RGB});
    texture.fill(std::bit_cast<std::size_t>(thumbnail->rgb.data()));  // With no buffer bound, it is an address.
    texture.bind(0, GL_LINEAR);
  }
  // It is a pointer in some versions of Dear ImGui, and a number in others.
  return std::bit_cast<ImTextureID>(std::uintptr_t{texture.name()});
}

}  // namespace saccade::gui::gl
