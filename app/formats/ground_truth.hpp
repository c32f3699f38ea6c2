#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace saccade {

/// A box in doubles, so that scores agree with other scorers even where an overlap equals a threshold.
struct Region {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  friend bool operator==(const Region&, const Region&) = default;
};

/// One entry a frame, in pixels from 0. It is empty where the target is absent.
using GroundTruth = std::vector<std::optional<Region>>;

enum class TruthConvention : std::uint8_t {
  zero_based,         ///< x,y,w,h, or four corner points whose bounding box counts.
  one_based,          ///< x,y,w,h
  inclusive_corners,  ///< x1,y1,x2,y2, from 1.
};

/// Reads a line a frame, with commas, semicolons, tabs, bars or spaces between the numbers. Blank lines and comments
/// are skipped, and a header may name the columns. NaN, or a size that is not positive, marks absence. Throws
/// InputError, naming the line.
[[nodiscard]] GroundTruth parse_ground_truth(std::string_view text, TruthConvention convention);

/// Empties the entries of `truth` for which `flags`, a 0 or a 1 for each frame, has a 1. Throws InputError.
void apply_absence_flags(std::string_view flags, GroundTruth& truth);

}  // namespace saccade
