#pragma once

#include <optional>
#include <saccade/image.hpp>

#include "media/cameras.hpp"

namespace saccade {

/// One connection to a camera.
class Capture {
 public:
  virtual ~Capture() = default;

  /// What was obtained. A rate that the source does not state is 0.
  [[nodiscard]] virtual CameraMode mode() const = 0;

  /// A picture that lasts until the next call. Empty if the connection is gone, or none came for a few seconds.
  [[nodiscard]] virtual std::optional<Image> read() = 0;
};

/// In the plugin "capture". What is 0 or empty in `mode` is left as it is. The caller owns the result, which is null on
/// failure.
extern "C" Capture* saccade_open_capture(int camera, const CameraMode& mode);

}  // namespace saccade
