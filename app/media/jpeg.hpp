#pragma once

#include <string>

#include "media/frame.hpp"

namespace saccade {

/// The bytes of a JPEG file of the frame, scaled to this size. `quality` is from 1 to 100.
[[nodiscard]] std::string jpeg_of(const Frame& frame, int width, int height, int quality);

/// At the frame's size, and fit to train on.
[[nodiscard]] inline std::string jpeg_of(const Frame& frame) {
  return jpeg_of(frame, frame.image.width, frame.image.height, 90);
}

}  // namespace saccade
