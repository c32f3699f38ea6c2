#pragma once

#include <memory>
#include <vector>

#include "document/measuring.hpp"

namespace saccade {

/// A target as it looked at one moment.
struct Cutting {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgba;  ///< Observation by row, and not premultiplied.
};

struct Stamp {
  std::shared_ptr<const Cutting> cutting;
  Box place;
};

/// What shows a target's motion on one frame, in that frame's pixels.
struct TargetMarks {
  TargetId id = 0;
  std::vector<std::vector<Spot>> path{};  ///< In unbroken pieces.
  std::optional<std::array<Spot, 2>> arrow{};
  std::string speed{};
  std::vector<Stamp> stamps{};  ///< The oldest first.
};

using MotionMarks = std::vector<TargetMarks>;

}  // namespace saccade
