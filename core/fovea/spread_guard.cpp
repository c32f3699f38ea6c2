#include "core/fovea/spread_guard.hpp"

#include <algorithm>
#include <cmath>

#include "core/fovea/recipe.hpp"
#include "core/regions.hpp"

namespace saccade::fovea {
namespace {

/// Moves a box as little as it takes for the shorter of its and another's sides to lie in the longer.
Box fitted_into(Box box, const Box& other) {
  const auto fit = [](float& start, float length, float other_start, float other_length) {
    const auto [least, most] = std::minmax({other_start, other_start + other_length - length});
    start = std::clamp(start, least, most);
  };
  fit(box.x, box.width, other.x, other.width);
  fit(box.y, box.height, other.y, other.height);
  return box;
}

}  // namespace

void SpreadGuard::follow(const Track& fast, bool leapt) {
  fast_ = fast;
  usual_confidence_ = tracking::mix(usual_confidence_, fast.confidence, recipe::usual_rate);
  were_close_ = usual_agreement_ > recipe::close_agreement;
  unbroken_ &= !leapt && fast.state == TrackState::tracking;
  swollen_for_ = std::max(swollen_for_ - 1, 0);
}

bool SpreadGuard::holds_fast_box(const Box& box) const {
  return shared_area(box, fast_.box) > recipe::outgrown_share * area_of(fast_.box);
}

bool SpreadGuard::has_outgrown_fast_box(const Box& box) const {
  return fast_.state == TrackState::tracking && std::min(fast_.confidence, usual_confidence_) > recipe::sure_fast &&
         were_close_ && area_of(box) > recipe::outgrown_area * area_of(fast_.box) && holds_fast_box(box);
}

void SpreadGuard::trim(Outline& outline, float quality, const Box& expected) {
  if (usual_area_ > 0 && outline.area() > recipe::swollen_area * usual_area_)
    outline.keep_piece_at(expected, recipe::piece_share * usual_area_);
  // Where the mask swelled without a fall in quality, the expected box has swollen with it.
  if (swollen_for_ > 0 && unbroken_) outline.keep_piece_at(fast_.box, recipe::piece_share * usual_area_);
  if (quality < recipe::clean_quality && has_outgrown_fast_box(outline.box())) {
    const float margins = 2 * recipe::confining_margin * std::sqrt(area_of(fast_.box));
    outline.confine(box_at(centre_of(fast_.box), fast_.box.width + margins, fast_.box.height + margins));
    swollen_for_ = recipe::swelling_frames;
  }
}

void SpreadGuard::observe(const Sighting& sighting, float usual_box_area) {
  if (sighting.visible <= 0) return;
  const float agreement = overlap_of(sighting.outline, fast_.box);
  usual_agreement_ = tracking::mix(usual_agreement_, agreement, recipe::usual_rate);
  unbroken_ |= agreement > recipe::close_agreement && fast_.state == TrackState::tracking;
  if (area_of(sighting.outline) > recipe::swollen_area * usual_box_area) swollen_for_ = recipe::swelling_frames;
}

bool SpreadGuard::is_carried_off(const Sighting& sighting) const {
  if (sighting.visible <= 0) return false;
  // A target that nears quickly outgrows the fast box too, but still holds it.
  const bool has_left = overlap_of(sighting.outline, fast_.box) < recipe::together && !holds_fast_box(sighting.outline);
  // A poor mask that strays is as often right as the fast tracker, and so is any mask among other targets.
  return has_left && were_close_ && unbroken_ && swollen_for_ > 0 && sighting.quality > recipe::clean_quality &&
         !sighting.crowded;
}

Box SpreadGuard::accept(const Sighting& sighting, const Box& expected) {
  if (usual_area_ == 0) {
    usual_area_ = sighting.area;
    usual_quality_ = sighting.quality;
  }
  const bool muddled = sighting.quality < recipe::muddled_quality * usual_quality_;
  usual_quality_ = tracking::mix(usual_quality_, sighting.quality, recipe::usual_rate);
  if (!muddled) usual_area_ = tracking::mix(usual_area_, sighting.area, recipe::usual_area_rate);
  return muddled ? fitted_into(expected, sighting.outline) : sighting.outline;
}

}  // namespace saccade::fovea
