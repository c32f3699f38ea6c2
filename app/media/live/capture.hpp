#pragma once

#include <memory>
#include <optional>
#include <saccade/image.hpp>

#include "core/warn.hpp"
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

/// Starts a V4L2 camera, as near to `mode` as its driver allows. What is 0 there is left as it is. Null on failure.
[[nodiscard]] std::unique_ptr<Capture> open_capture(int camera, const CameraMode& mode, const Warn& warn);

}  // namespace saccade
