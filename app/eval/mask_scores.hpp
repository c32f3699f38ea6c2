#pragma once

#include <optional>

#include "formats/mask_files.hpp"

namespace saccade::eval {

/// The two measures of DAVIS (Perazzi et al., 2016), from 0 to 1.
struct MaskScores {
  double j = 0;         ///< Intersection over union.
  double boundary = 0;  ///< The F-score of the outlines, which match within 0.8% of the picture's diagonal.
};

/// Of two pictures of one size, in which any label counts.
[[nodiscard]] MaskScores score_mask(const LabelPicture& found, const LabelPicture& truth);

[[nodiscard]] std::optional<MaskScores> mean_of(std::span<const MaskScores> scores);

}  // namespace saccade::eval
