#pragma once

#include "document/document.hpp"
#include "eval/evaluation.hpp"

// How well a cover hides the true target, and whether the review lists the frames on which it does not.
namespace saccade::eval {

struct HidingScores {
  std::int64_t frames = 0;
  std::int64_t listed = 0;
  std::int64_t quarter_shown = 0;  ///< Frames that are not listed, with over a quarter of the target uncovered.
  std::int64_t half_shown = 0;
  double covered = 0;  ///< The sum over the frames of the share of the picture under the cover.

  HidingScores& operator+=(const HidingScores& other);
};

/// Of target 0 under the usual cover. `truth` starts at the document's in point.
[[nodiscard]] HidingScores score_hiding(const project::Document& document, const GroundTruth& truth,
                                        const Box& picture);

/// Tracks each clip as an export that hides would, and returns the table of their scores. With `plan.out`, it saves
/// each clip's project there. Throws InputError.
[[nodiscard]] std::string evaluate_hiding(std::span<const AnnotatedClip> clips, const Plan& plan, bool both_ways);

}  // namespace saccade::eval
