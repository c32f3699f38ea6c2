#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "core/observation.hpp"

namespace saccade {

/// Tells from a drawn target's rows whether it came in over an edge of the picture, and whether it left over one.
class Visit {
 public:
  /// A target may still be partly in view for so long after it was last surely seen at an edge.
  static constexpr std::int64_t crossing_frames = 15;

  /// Frames must come in order.
  void add(std::int64_t frame, const Observation& row);

  /// The first frame on which it was surely seen, if it was coming in there and nothing like it showed earlier.
  [[nodiscard]] std::optional<std::int64_t> arrival(const Box& picture) const;
  /// Likewise the last, if it was going out.
  [[nodiscard]] std::optional<std::int64_t> departure(const Box& picture) const;

 private:
  struct Ends {
    std::int64_t first = 0;
    std::int64_t last = 0;
  };

  std::vector<Box> first_boxes_;
  std::deque<Box> last_boxes_;
  std::optional<Ends> seen_;
  std::optional<Ends> glimpsed_;  ///< While it was lost, the best guess looked much like it.
  float likeness_ = 0;            ///< The running mean of those guesses' confidence.
};

}  // namespace saccade
