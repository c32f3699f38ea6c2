#pragma once

#include "eval/evaluation.hpp"
#include "eval/mot_scores.hpp"

// Scoring trackers that must find all of a clip's targets and tell them apart.
namespace saccade::eval {

struct MotPlan {
  /// Saccade's run, without a source or outputs, if it is to track. If it names detections, each clip's own are taken.
  std::optional<RunSpec> ours{};
  std::vector<std::filesystem::path> results{};  ///< Each has another tracker's CLIP.txt, or has that in data/.
};

struct MotEvaluation {
  struct Clip {
    std::string name;
    std::vector<MotScores> scores{};  ///< One a tracker, unless it has a problem.
    std::string problem{};
  };

  std::vector<std::string> trackers;
  std::vector<Clip> clips;

  [[nodiscard]] MotScores pooled(std::size_t tracker) const;
};

inline constexpr const char* mot_summary_name = "hota.json";

/// Of the clips in MOT's layout. It takes the jobs, the progress in clips and the folder for Saccade's CLIP.txt from
/// `plan`. A clip with bad input gets a problem; it throws InputError for the rest.
[[nodiscard]] MotEvaluation evaluate_mot(std::span<const std::filesystem::path> folders, const MotPlan& trackers,
                                         const Plan& plan);

/// Empty if no clip was scored.
[[nodiscard]] std::string text_table(const MotEvaluation& evaluation);
[[nodiscard]] std::string json_summary(const MotEvaluation& evaluation);

}  // namespace saccade::eval
