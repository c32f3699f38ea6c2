#pragma once

#include "media/converter.hpp"

namespace saccade {

[[nodiscard]] constexpr int even_up(int side) { return side + side % 2; }

/// Turns frames into what painters and H.264 take: I420 on the host, with the colours of the first frame, and with
/// the last row or column repeated where a side is odd.
class CanvasMaker {
 public:
  /// Pixels that nobody else holds.
  [[nodiscard]] Frame fresh(const Frame& frame);

  /// The frame itself, if that will do.
  [[nodiscard]] Frame shared(const Frame& frame);

 private:
  [[nodiscard]] Frame as_i420(const Frame& frame);
  [[nodiscard]] Frame padded_copy(const Frame& frame) const;

  Image shape_;
  Converter converter_;
  FramePool pool_;
};

}  // namespace saccade
