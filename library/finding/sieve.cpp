#include "library/finding/sieve.hpp"

#include <algorithm>

#include "core/regions.hpp"
#include "library/finding/parameters.hpp"

namespace saccade::finding {
namespace {

/// A detector's face spans brow to chin, and in profile is narrow. The head also has the hair and the ears, which give
/// a person away too, and can still be tracked when it turns.
Box head_round(const Box& face) {
  constexpr float growth = 1.25F, least_aspect = 0.9F, share_above = 0.65F;
  const float height = growth * face.height, width = std::max(growth * face.width, least_aspect * height);
  return {face.x - (width - face.width) / 2, face.y - share_above * (height - face.height), width, height};
}

}  // namespace

std::vector<Sighting> Sieve::sift(const Report& report, const Box& picture, std::span<const Box> drawn) {
  const float usual_bar = bar_after(report.detections);
  const float bar = report.min_score.value_or(report.haste == Haste::none ? usual_bar : parameters::plausible_score);
  const float clear_bar =
      report.haste == Haste::at_once ? bar : report.min_score.value_or(std::max(usual_bar, parameters::clear_score));
  const float least =
      std::min(bar, std::max(bar <= 1 ? 1 - parameters::weak_factor * (1 - bar) : 0, parameters::weak_share * bar));
  std::vector<Detection> ranked;
  for (const auto& [box, score, name] : report.detections) {
    const std::optional<Box> inside = trackable_part(box, picture);
    if (score >= least && inside) ranked.push_back({*inside, score, name});
  }
  std::ranges::stable_sort(ranked, std::greater(), &Detection::score);
  std::vector<Sighting> kept;
  for (const Detection& detection : ranked) {
    const auto is_twin = [&](const Sighting& other) {
      return overlap_of(other.detection.box, detection.box) > parameters::twin_overlap;
    };
    if (std::ranges::none_of(kept, is_twin))
      kept.push_back({detection, detection.score >= bar, detection.score >= clear_bar, report.haste != Haste::none});
  }
  for (const Box& box : drawn) {
    const auto overlap = [&](const Sighting& one) { return overlap_of(box, one.detection.box); };
    const auto own = std::ranges::max_element(kept, {}, overlap);
    if (own != kept.end() && overlap(*own) >= parameters::drawn_overlap) kept.erase(own);
  }
  for (Sighting& sighting : kept) {
    Detection& detection = sighting.detection;
    if (sighting.is_for_cover && detection.name == "face")
      detection.box = trackable_part(head_round(detection.box), picture).value_or(detection.box);
  }
  return kept;
}

float Sieve::bar_after(std::span<const Detection> detections) {
  for (const Detection& detection : detections) {
    if (detection.score < parameters::plausible_score) continue;
    ++counts_.at(static_cast<std::size_t>(std::min(detection.score, 1.0F) * steps));
    ++total_;
  }
  int median = 0;
  for (std::int64_t below = counts_[0]; 2 * below < total_;) below += counts_.at(++median);
  const float doubt = 1 - static_cast<float>(median) / steps;
  return std::clamp(1 - parameters::doubt_factor * doubt * doubt, parameters::plausible_score, parameters::highest_bar);
}

}  // namespace saccade::finding
