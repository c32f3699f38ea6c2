#pragma once

#include <opencv2/core.hpp>
#include <span>

#include "document/measuring.hpp"

namespace saccade::measure {

struct Correspondence {
  Spot from, to;
};

struct Consensus {
  cv::Matx33d motion;
  int agreed = 0;
  bool is_spread = false;  ///< Those that agree span enough of the picture to speak for it.
};

/// The motion on which most pairs agree: a similarity, unless a homography is plainly better, since its perspective
/// grows wild over a long pan. The places were found in pixels of side `pixel`.
[[nodiscard]] std::optional<Consensus> consensus_of(std::span<const Correspondence> pairs, double pixel,
                                                    cv::Size picture);

}  // namespace saccade::measure
