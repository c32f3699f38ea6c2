#pragma once

#include "media/frame.hpp"

namespace saccade {

/// Changes the format, colours and size of frames. It is quickest when the same change repeats.
class Converter {
 public:
  Converter();
  ~Converter();

  /// A new frame on the host, with the size, format, matrix and range of `shape`. Its rows may be padded.
  [[nodiscard]] Frame convert(const Frame& frame, const Image& shape);

  [[nodiscard]] Frame to_bgr(const Frame& frame) {
    return convert(frame, {frame.image.width, frame.image.height, PixelFormat::bgr});
  }

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace saccade
