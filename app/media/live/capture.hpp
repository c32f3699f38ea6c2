#pragma once

#include <optional>
#include <saccade/image.hpp>
#include <string>

#include "media/cameras.hpp"

namespace saccade {

struct CaptureRequest {
  std::string url;  ///< Empty for a camera.
  int camera = 0;
  CameraMode mode;  ///< Of a camera. What is 0 or empty is left as it is.
};

/// One connection to a camera or a stream.
class Capture {
 public:
  virtual ~Capture() = default;

  /// What was obtained. A rate that the source does not state is 0.
  [[nodiscard]] virtual CameraMode mode() const = 0;

  /// A pixel's width over its height.
  [[nodiscard]] virtual double pixel_aspect() const { return 1; }

  /// Whether it states its length, as a file on a server does.
  [[nodiscard]] virtual bool has_end() const = 0;

  /// A picture that lasts until the next call. Empty if the connection is gone, or none came for a few seconds.
  [[nodiscard]] virtual std::optional<Image> read() = 0;
};

/// In the plugin "capture". The caller owns the result, which is null on failure.
extern "C" Capture* saccade_open_capture(const CaptureRequest& request);

}  // namespace saccade
