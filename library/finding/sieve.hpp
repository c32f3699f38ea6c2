#pragma once

#include "library/finding/report.hpp"
#include "library/finding/signature.hpp"

namespace saccade::finding {

/// A detection that is worth matching.
struct Sighting {
  Detection detection;    ///< Cut to the picture.
  bool is_sure = false;   ///< It reaches the bar for starting a target.
  bool is_clear = false;  ///< It would be believed alone, by a report that is in haste.
  bool is_for_cover = false;
  Signature signature{};
};

/// Sorts a detector's output into sure, weak and useless. Detectors differ in how near 1 their scores crowd, so the
/// bar follows the scores that it has seen.
class Sieve {
 public:
  /// Best first, without twins and without those of the `drawn` targets. They have no signatures yet. For a cover,
  /// a face becomes its head.
  [[nodiscard]] std::vector<Sighting> sift(const Report& report, const Box& picture, std::span<const Box> drawn);

 private:
  [[nodiscard]] float bar_after(std::span<const Detection> detections);

  static constexpr int steps = 1000;
  std::array<std::int64_t, steps + 1> counts_{};  ///< Of the plausible scores.
  std::int64_t total_ = 0;
};

}  // namespace saccade::finding
