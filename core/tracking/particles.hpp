#pragma once

#include "core/tracking/job.hpp"

namespace saccade::tracking {

/// One target's particles, as an array for each quantity.
class Particles {
 public:
  /// Shapes are in steps from the target's own, along each ShapeAxis.
  enum Quantity : std::uint8_t { x, y, velocity_x, velocity_y, shape, quantities = shape + shape_axes };

  [[nodiscard]] SACCADE_HD static constexpr std::size_t floats(int count) {
    return static_cast<std::size_t>(count) * (dots_at + sizeof(ParticleDot) / sizeof(float));
  }

  SACCADE_HD Particles(const Workspace& workspace, int slot)
      : count_(workspace.tuning.particles), data_(workspace.particles + slot * floats(count_)) {}

  [[nodiscard]] SACCADE_HD int count() const { return count_; }
  /// As resampled, between frames. Shapes do not last.
  [[nodiscard]] SACCADE_HD float* resting(int quantity) const { return data_ + quantity * count_; }
  /// As predicted for this frame.
  [[nodiscard]] SACCADE_HD float* moved(int quantity) const { return resting(shape + quantity); }
  [[nodiscard]] SACCADE_HD float* steps(int axis) const { return moved(shape + axis); }
  [[nodiscard]] SACCADE_HD float* weights() const { return resting(weights_at); }
  [[nodiscard]] SACCADE_HD std::uint32_t* tally() const { return reinterpret_cast<std::uint32_t*>(resting(tally_at)); }
  [[nodiscard]] SACCADE_HD ParticleDot* dots() const { return reinterpret_cast<ParticleDot*>(resting(dots_at)); }

 private:
  static constexpr int weights_at = int{shape} + int{quantities};
  static constexpr int tally_at = weights_at + 1;
  static constexpr int dots_at = tally_at + 1;

  int count_;
  float* data_;
};

/// Weights are summed as integers, whose sum has no order. max_particles of the heaviest just fit a signed word.
SACCADE_HD std::uint32_t whole_weight(float weight) {
  return static_cast<std::uint32_t>(static_cast<int>(weight * 32767));
}

}  // namespace saccade::tracking
