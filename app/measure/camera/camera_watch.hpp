#pragma once

#include <memory>
#include <span>

#include "core/observation.hpp"
#include "document/camera_frame.hpp"
#include "document/measuring.hpp"
#include "media/source.hpp"

namespace saccade::measure {

/// Tells from the pixels how much each frame has changed and, if the camera moves, where it stood.
class CameraWatch {
 public:
  CameraWatch(const SourceInfo& source, const Measuring& measuring);
  ~CameraWatch();

  /// Takes frames in order, with the targets, which are no part of the background.
  [[nodiscard]] CameraFrame see(const Frame& frame, std::span<const Observation> tracks);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace saccade::measure
