#pragma once

#include <array>
#include <span>

#include "formats/ground_truth.hpp"

// The scores of many targets at once: HOTA (Luiten et al., 2021) and IDF1 (Ristani et al., 2016).
namespace saccade::eval {

/// They are counts, so that those of several clips add up as MOTChallenge pools them.
struct MotScores {
  static constexpr int levels = 19;  ///< The overlaps 0.05 to 0.95.

  std::int64_t true_boxes = 0;
  std::int64_t boxes = 0;
  std::int64_t true_tracks = 0;
  std::int64_t tracks = 0;
  std::array<std::int64_t, levels> matches{};
  std::array<double, levels> associated{};  ///< The sum, over the matches, of how well their two tracks agree.
  std::int64_t identified = 0;  ///< The boxes on a true track, where each of those has one track throughout.

  [[nodiscard]] double hota() const;
  [[nodiscard]] double detection() const;
  [[nodiscard]] double association() const;
  [[nodiscard]] double idf1() const;

  MotScores& operator+=(const MotScores& other);
};

/// Where the truth has classes, only pedestrians count, and a box on a distractor is neither right nor wrong. MOT20
/// has one more class of those.
[[nodiscard]] MotScores score_mot(std::span<const MotRow> truth, std::span<const MotRow> found, bool is_mot20);

}  // namespace saccade::eval
