#pragma once

#include <string>

#include "media/frame.hpp"

namespace saccade {

/// What players assume of a picture that does not name its matrix.
[[nodiscard]] constexpr ColourMatrix usual_matrix(int width, int height) {
  return width >= 1280 || height > 576 ? ColourMatrix::bt709 : ColourMatrix::bt601;
}

/// For a source whose frames have to be scaled, because they now come in this size.
[[nodiscard]] std::string size_change_warning(const std::string& source_name, int width, int height);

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
