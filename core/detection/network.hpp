#pragma once

#include <saccade/detection.hpp>
#include <vector>

#include "core/image/sampler.hpp"
#include "core/nn/plan.hpp"

namespace saccade::detection {

/// A detector's model: its operations for frames of one size, and what their results mean.
class Network {
 public:
  virtual ~Network() = default;

  /// Appends the operations that read this pyramid, in place of any that it has planned before.
  virtual void plan(nn::Plan& plan, const tracking::Pyramid& frame) = 0;

  /// Once they have run.
  [[nodiscard]] virtual std::vector<Detection> detections() const = 0;
};

/// Reads all of a frame as a picture with these sides.
[[nodiscard]] inline tracking::Sampler whole_frame(const tracking::Pyramid& frame, nn::Sides sides) {
  const auto width = static_cast<float>(frame.width);
  const auto height = static_cast<float>(frame.height);
  return {frame, {{width / 2, height / 2}, width, height, 0}, sides.width, sides.height};
}

[[nodiscard]] inline float sigmoid(float logit) { return 1 / (1 + expf(-logit)); }

}  // namespace saccade::detection
