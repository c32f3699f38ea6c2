#include "core/segmentation/selector.hpp"

#include <algorithm>
#include <cmath>

#include "core/regions.hpp"
#include "core/segmentation/close_up.hpp"
#include "core/segmentation/crop_policy.hpp"
#include "core/segmentation/parameters.hpp"

namespace saccade::segmentation {
namespace {

PromptPoint point_in(const Box& crop, float x, float y, PromptPoint::Kind kind) {
  return {{(x - crop.x) / crop.width, (y - crop.y) / crop.height}, kind};
}

/// The mask that stands in when the network finds nothing in a box.
Mask ellipse_in(const Box& box, FrameSize frame) {
  Mask mask;
  const auto pixel = [](float place, int limit) {
    return static_cast<std::int16_t>(std::lround(std::clamp(place, 0.0F, static_cast<float>(limit))));
  };
  for (std::int16_t y = pixel(box.y, frame.height); y < pixel(box.y + box.height, frame.height); ++y) {
    const float down = 2 * (static_cast<float>(y) + 0.5F - box.y) / box.height - 1;
    const float half = box.width / 2 * std::sqrt(std::max(1 - down * down, 0.0F));
    const Mask::Run run{y, pixel(box.x + box.width / 2 - half, frame.width),
                        pixel(box.x + box.width / 2 + half, frame.width)};
    if (run.left < run.right) mask.runs.push_back(run);
  }
  return mask;
}

}  // namespace

tracking::Sampler sampler_for(const tracking::Pyramid& frame, const Box& crop, int side) {
  // The coarsest level that is at least as fine as the crop.
  const int level = std::ilogb(std::max(std::min(crop.width, crop.height) / static_cast<float>(side), 1.0F));
  return {frame,
          {{crop.x + crop.width / 2, crop.y + crop.height / 2}, crop.width, crop.height, 0},
          side,
          side,
          std::min(level, frame.levels - 1)};
}

Meanings meanings_of(std::vector<Guess> guesses) {
  if (guesses.empty()) return {};
  std::ranges::stable_sort(guesses, {}, [](const Guess& guess) { return area_of(guess.mask); });
  const float least = parameters::whole_quality * std::ranges::max(guesses, {}, &Guess::quality).quality;
  auto whole = guesses.end() - 1;
  while (whole != guesses.begin() && whole->quality < least) --whole;
  const Mask chosen = whole->mask;
  if (guesses.size() > 1) guesses.erase(whole);
  return {guesses.front().mask, guesses[guesses.size() / 2].mask, chosen};
}

void Selector::load(const tracking::Pyramid& frame) {
  frame_ = frame;
  for (auto& [side, crop] : encoded_crops_) crop = {};
}

Mask Selector::outline(const Box& box) {
  prompt_with(box, {});
  Mask mask;
  best_.draw(mask);
  // A small crop leaves the first mask, which is remembered for good, few pixels.
  const int side = segmenter_.crop_side();
  if (side >= parameters::crop_side) return mask;
  const Box crop = close_up_crop(box, size(), parameters::gpu_close_up_side);
  return close_up_mask(predict(box, crop, side), crop, mask, size());
}

Meanings Selector::outline(std::span<const Click> clicks) {
  const Box whole = picture_of(frame_);
  encode(whole, parameters::overview_side);
  std::vector<PromptPoint> points;
  for (const Click& click : clicks) {
    points.push_back(
        point_in(whole, click.x, click.y, click.inside ? PromptPoint::Kind::inside : PromptPoint::Kind::outside));
  }
  const Prediction prediction = segmenter_.decode(parameters::overview_side, points);

  // The first candidate is the network's answer to a prompt that leaves no doubt, which one click never is.
  std::vector<Guess> fitting;
  std::ptrdiff_t most_obeyed = 0;
  for (int candidate = clicks.size() > 1 ? 0 : 1; candidate < candidates; ++candidate) {
    Mask mask;
    best_.assign(prediction.candidate(candidate), prediction.side, whole, size(), clicks);
    best_.draw(mask);
    const std::ptrdiff_t obeyed = std::ranges::count_if(clicks, [&](const Click& click) {
      return contains(mask, static_cast<int>(click.x), static_cast<int>(click.y)) == click.inside;
    });
    if (mask.runs.empty() || obeyed < most_obeyed) continue;
    if (std::exchange(most_obeyed, obeyed) < obeyed) fitting.clear();
    fitting.push_back({std::move(mask), prediction.scores.quality[candidate]});
  }
  return meanings_of(std::move(fitting));
}

Mask Selector::close_up(const Mask& rough, int side) {
  const Box bounds = bounds_of(rough);
  const Box crop = close_up_crop(bounds, size(), side);
  return close_up_mask(predict(bounds, crop, side), crop, rough, size());
}

Box Selector::introduce(const Box& box, const Mask& mask, TargetMemory& memory) {
  prompt_with(box, mask);
  segmenter_.keep(0, memory, best_.logits(), best_candidate_, false);
  segmenter_.remember(false);
  return best_.empty() ? box : best_.box();
}

void Selector::encode(const Box& crop, int side) {
  if (encoded_crops_[side] == crop) return;
  encoded_crops_[side] = {};  // The progress may throw.
  segmenter_.encode(sampler_for(frame_, crop, side), side, progress_);
  encoded_crops_[side] = crop;
}

Prediction Selector::predict(const Box& box, const Box& crop, int side) {
  encode(crop, side);
  return segmenter_.decode(
      side, std::array{point_in(crop, box.x, box.y, PromptPoint::Kind::top_left),
                       point_in(crop, box.x + box.width, box.y + box.height, PromptPoint::Kind::bottom_right)});
}

void Selector::prompt_with(const Box& box, const Mask& wanted) {
  const Box crop = crop_round(box, size(), segmenter_.crop_side());
  const Prediction prediction = predict(box, crop, segmenter_.crop_side());
  Outline outline;
  Mask mask;
  float best_merit = -1;
  for (int candidate = 0; candidate < candidates; ++candidate) {
    outline.assign(prediction.candidate(candidate), prediction.side, crop, size());
    const float nearness = overlap_of(outline.box(), box);
    outline.draw(mask);
    const float merit = wanted.runs.empty()
                            ? prediction.scores.quality[candidate] + parameters::first_nearness * nearness
                            : overlap_of(mask, wanted);
    if (merit <= best_merit) continue;
    best_merit = merit;
    best_candidate_ = candidate;
    std::swap(best_, outline);
  }
  if (!wanted.runs.empty() && best_merit < parameters::same_mask) best_.assign(wanted, prediction.side, crop, size());
  if (best_.empty()) best_.assign(ellipse_in(box, size()), prediction.side, crop, size());
}

}  // namespace saccade::segmentation
