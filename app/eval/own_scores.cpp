#include "eval/own_scores.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "eval/layouts.hpp"

namespace saccade::eval {
namespace {

/// OTB's scorer and its descendants divide by all frames. They give up on a true box whose corner, counted from 1, is
/// not positive: that is a miss by overlap, but a hit by distance. So is an absent target, if `absent_is_near`.
template <bool absent_is_near>
NamedFigures over_all_frames(std::span<const ClipResult* const> results, std::size_t contender) {
  double auc = 0, p20 = 0;
  bool differs = false;
  for (const ClipResult* result : results) {
    GroundTruth truth = result->clip.truth;
    double near = 0;
    for (std::optional<Region>& box : truth) {
      const bool is_outside = box && (box->x <= -1 || box->y <= -1);
      if (is_outside || (!box && absent_is_near)) ++near;
      if (is_outside) box.reset();
    }
    const auto counted = std::ranges::count_if(truth, &std::optional<Region>::has_value);
    differs = differs || counted < std::ssize(truth);
    const Scores scores = score(result->outcomes[contender].replay.trajectory, truth);
    const auto share = 1 / static_cast<double>(truth.size() * results.size());
    auc += share * scores.auc() * static_cast<double>(counted);
    p20 += share * (scores.p20() * static_cast<double>(counted) + near);
  }
  return differs ? NamedFigures{{"auc", auc}, {"p20", p20}} : NamedFigures{};
}

/// As GOT-10k does it: the corner moves into the picture, and only then is the size cut.
Region moved_inside(const Region& box, double width, double height) {
  const double x = std::clamp(box.x, 0.0, width), y = std::clamp(box.y, 0.0, height);
  return {x, y, std::min(box.width, width - x), std::min(box.height, height - y)};
}

NamedFigures pooled_overlaps(std::span<const ClipResult* const> results, std::size_t contender) {
  double frames = 0, sum = 0, over_half = 0, over_three_quarters = 0;
  for (const ClipResult* result : results) {
    const Replay& replay = result->outcomes[contender].replay;
    for (std::size_t frame = 1; frame < replay.trajectory.size(); ++frame) {
      const std::optional<Region>& truth = result->clip.truth[frame];
      if (!truth || !replay.trajectory[frame]) continue;
      const double shared =
          overlap(moved_inside(as_written(replay.trajectory[frame]->box()), replay.width, replay.height),
                  moved_inside(*truth, replay.width, replay.height));
      ++frames;
      sum += shared;
      over_half += shared > 0.5 ? 1 : 0;
      over_three_quarters += shared > 0.75 ? 1 : 0;
    }
  }
  if (frames == 0) return {};
  return {{"ao", sum / frames}, {"sr50", over_half / frames}, {"sr75", over_three_quarters / frames}};
}

NamedFigures pooled_corners(std::span<const ClipResult* const> results, std::size_t contender) {
  double frames = 0, near = 0;
  for (const ClipResult* result : results) {
    const Trajectory& trajectory = result->outcomes[contender].replay.trajectory;
    for (std::size_t frame = 1; frame < trajectory.size(); ++frame) {
      const std::optional<TrueCorners>& truth = result->clip.corners[frame];
      if (!truth || !trajectory[frame - 1]) continue;
      ++frames;
      near += corner_error(trajectory[frame], *truth) < 5 ? 1 : 0;
    }
  }
  return frames == 0 ? NamedFigures{} : NamedFigures{{"p5", near / frames}};
}

}  // namespace

const ScoringRule otb_rule{
    "counts a target that is absent, or starts outside the picture, as a miss in auc and a hit in p20",
    over_all_frames<true>};
const ScoringRule lasot_rule{"also counts the frames on which the target is absent in its denominator",
                             over_all_frames<false>};
const ScoringRule got10k_rule{"pools the overlaps of all frames but the first, within the picture", pooled_overlaps};
const ScoringRule vot_rule{"has other measures, on polygons or masks; for those, run its toolkit on 'saccade trax'"};
const ScoringRule davis_rule{"takes only masks, of all targets at once; here each target starts alone, from its box"};
const ScoringRule mot_rule{
    "asks to find and tell apart all targets; here each is followed alone, from its first box. --detections gives "
    "HOTA"};
const ScoringRule pot_rule{"pools the frames of all clips, and scores a lost row by its corners", pooled_corners};
const ScoringRule unknown_rule{
    "may differ from these columns, which leave out absent frames; use it for figures to publish"};

std::vector<OwnScores> own_scores(const Evaluation& evaluation) {
  std::map<std::string_view, std::vector<const ClipResult*>> by_benchmark;
  for (const ClipResult& result : evaluation.results) {
    const Layout* layout = result.clip.layout;
    if (layout != nullptr && layout->rule != nullptr) by_benchmark[layout->benchmark].push_back(&result);
  }
  std::vector<OwnScores> all;
  for (const auto& [benchmark, results] : by_benchmark) {
    const ScoringRule& rule = *results.front()->clip.layout->rule;
    OwnScores own{benchmark, fmt::format("{}'s own scorer {}", benchmark, rule.difference), {}};
    for (std::size_t index = 0; rule.figures != nullptr && index < evaluation.contenders.size(); ++index) {
      own.figures.push_back(rule.figures(results, index));
    }
    if (own.figures.empty() || !own.figures.front().empty()) all.push_back(std::move(own));
  }
  return all;
}

}  // namespace saccade::eval
