#pragma once

#include <span>

#include "common/named_track.hpp"
#include "media/source.hpp"

namespace saccade {

/// Changes the pictures of a recording in place. It sees every frame, in order.
class Painter {
 public:
  virtual ~Painter() = default;

  /// `canvas` is I420 on the host, with even sides, and nobody else holds its pixels.
  virtual void paint(const Frame& canvas, std::span<const NamedTrack> tracks) = 0;
};

/// Draws boxes with names, confidence and trails. A lost target's box is dashed and dim.
[[nodiscard]] std::unique_ptr<Painter> make_box_painter(double pixel_aspect);

enum class Cover : std::uint8_t { blur, pixelate };

/// Hides each box with a margin. While a target is uncertain or lost, it hides both the best guess and the last sure
/// place, with a wider margin.
[[nodiscard]] std::unique_ptr<Painter> make_cover_painter(Cover cover);

}  // namespace saccade
