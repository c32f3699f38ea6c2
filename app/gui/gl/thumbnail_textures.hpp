#pragma once

#include <imgui.h>

#include <map>

#include "gui/gl/objects.hpp"
#include "workbench/snapshot.hpp"

namespace saccade::gui::gl {

/// Holds a texture for each thumbnail on the screen.
class ThumbnailTextures {
 public:
  /// Frees those that were not asked for since the last call.
  void next_frame() { earlier_ = std::exchange(shown_, {}); }

  [[nodiscard]] ImTextureID of(const std::shared_ptr<const workbench::Thumbnail>& thumbnail);

 private:
  using Textures = std::map<std::shared_ptr<const workbench::Thumbnail>, Texture>;
  Textures earlier_, shown_;
};

}  // namespace saccade::gui::gl
