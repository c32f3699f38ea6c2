#pragma once

#include <saccade/detection.hpp>
#include <vector>

#include "core/frame.hpp"

namespace saccade::detection {

class Detector {
 public:
  virtual ~Detector() = default;

  /// Boxes in the frame's pixels, each with its score and its class as the name. It shares nothing with a pipeline,
  /// so any one thread may call it while another tracks.
  [[nodiscard]] virtual std::vector<Detection> detect(const Frame& frame) = 0;
};

}  // namespace saccade::detection
