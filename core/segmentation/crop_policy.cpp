#include "core/segmentation/crop_policy.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/regions.hpp"
#include "core/segmentation/parameters.hpp"

namespace saccade::segmentation {
namespace {

using tracking::Vec2;

float side_for(const Box& box, int network_side) {
  const float context = network_side < parameters::crop_side ? parameters::small_context : parameters::context;
  return std::max({parameters::least_crop, context * std::sqrt(area_of(box)),
                   parameters::long_context * std::max(box.width, box.height)});
}

/// A square, moved into the frame. Where that is too narrow, the crop is narrowed too, and so stretched.
Box crop_at(Vec2 centre, float side, FrameSize frame) {
  side = std::min(side, static_cast<float>(std::max(frame.width, frame.height)));
  const auto fit = [&](float& middle, int limit) {
    const auto room = static_cast<float>(limit);
    const float length = std::clamp(room, side / parameters::stretch, side);
    middle = length < room ? std::clamp(middle, length / 2, room - length / 2) : room / 2;
    return length;
  };
  const float width = fit(centre.x, frame.width);
  const float height = fit(centre.y, frame.height);
  return box_at(centre, width, height);
}

}  // namespace

Box crop_round(const Box& box, FrameSize frame, int side) {
  return crop_at(centre_of(box), side_for(box, side), frame);
}

CropPolicy::CropPolicy(const Box& drawn, const Box& outline, int network_side)
    : network_side_(network_side),
      outline_(outline),
      fast_{0, drawn, 1},
      crop_side_(side_for(drawn, network_side_)),
      usual_box_area_(area_of(outline)),
      seen_at_(centre_of(outline)) {
  const Vec2 offset = centre_of(drawn) - centre_of(outline);
  fit_ = {offset.x / outline.width, offset.y / outline.height, drawn.width / outline.width,
          drawn.height / outline.height};
}

Box CropPolicy::as_drawn(const Box& outline) const {
  return box_at(centre_of(outline) + Vec2{fit_.x * outline.width, fit_.y * outline.height}, outline.width * fit_.width,
                outline.height * fit_.height);
}

Box CropPolicy::as_outline(const Box& drawn) const {
  const float width = drawn.width / fit_.width;
  const float height = drawn.height / fit_.height;
  return box_at(centre_of(drawn) - Vec2{fit_.x * width, fit_.y * height}, width, height);
}

Box CropPolicy::aim(const Track& fast, FrameSize frame) {
  const Vec2 fast_step = centre_of(fast.box) - centre_of(fast_.box);
  const bool leapt = length(fast_step - velocity_) >= parameters::leap * crop_side_;
  guard_.follow({fast.id, as_outline(fast.box), fast.confidence, fast.state}, leapt);
  const bool steered =
      together_ && !unseen() && fast.state == TrackState::tracking && fast_.state != TrackState::lost && !leapt;
  if (!steered) velocity_ = velocity_ * parameters::coast_damping;
  const Vec2 step = steered ? fast_step : velocity_;
  outline_ = box_at(centre_of(outline_) + step, outline_.width, outline_.height);
  fast_ = fast;
  ++frames_since_seen_;
  ++frames_since_pass_;
  // While the target is not seen, every other pass goes where the fast tracker claims it.
  if (unseen_ % 2 == 1 && fast.state == TrackState::tracking) return crop_round(fast.box, frame, network_side_);
  const float growth = is_small() ? parameters::small_unseen_growth : parameters::unseen_growth;
  const float widening = std::min(parameters::widest, std::pow(growth, static_cast<float>(unseen_)));
  return crop_at(centre_of(outline_), crop_side_ * widening, frame);
}

bool CropPolicy::is_small() const { return network_side_ < parameters::crop_side; }

int CropPolicy::pass_weight() const { return std::clamp(frames_since_pass_, 1, parameters::pass_weight); }

float CropPolicy::merit(const Box& outline, float quality) const {
  return unseen() ? quality
                  : quality + parameters::nearness * static_cast<float>(pass_weight()) * overlap_of(outline, outline_);
}

bool CropPolicy::believes(const MaskMeasurement& measurement, float agreement) const {
  if (measurement.taken || measurement.outline.width <= 0) return false;
  if (trial_) return measurement.visible > parameters::back_visible;
  if (!unseen())
    return measurement.visible > (measurement.quality > parameters::keep_quality ? parameters::faint_visible : 0);
  if (!(measurement.visible > 0)) return false;
  const float least_agreement = measurement.crowded ? parameters::crowded_back_agreement : parameters::back_agreement;
  if (fast_.state == TrackState::tracking && agreement > least_agreement) return true;
  const float among_others = is_small() ? parameters::small_back_visible : parameters::crowded_back_visible;
  const float least_visible = measurement.crowded ? among_others : parameters::back_visible;
  const bool proven = measurement.visible > least_visible && measurement.quality > parameters::back_quality;
  return (proven || unseen_ <= parameters::back_after) &&
         area_of(measurement.outline) < parameters::back_area * std::max(area_of(outline_), usual_box_area_);
}

void CropPolicy::try_return(const MaskMeasurement& measurement, float agreement) {
  if (is_small() && unseen_ > parameters::back_after) trial_ = {unseen_, seen_at_};
  if (!trial_) return;
  const float distance = length(centre_of(measurement.outline) - trial_->seen_at) / std::sqrt(usual_box_area_);
  const bool is_vouched_for = fast_.state == TrackState::tracking && agreement > parameters::back_agreement;
  if (distance < parameters::trial_distance || measurement.visible >= parameters::trial_visible || is_vouched_for)
    trial_.reset();
}

bool CropPolicy::is_worth_remembering(const MaskMeasurement& measurement) const {
  if (measurement.quality <= parameters::keep_quality || trial_) return false;
  if (!is_small()) return true;
  const float area = area_of(measurement.outline) / usual_box_area_;
  const bool is_swollen =
      !measurement.crowded && measurement.quality < parameters::clean_quality && area > parameters::small_swollen_area;
  return !is_swollen && area >= parameters::sliver_area;
}

Verdict CropPolicy::see(const MaskMeasurement& measurement) {
  const int weight = pass_weight();
  frames_since_pass_ = 0;
  const Box drawn = as_drawn(measurement.outline);
  const float agreement = overlap_of(drawn, fast_.box);
  if (agreement > parameters::back_agreement && fast_.state == TrackState::tracking) vouched_ = true;
  // In a crowd the fast tracker is the likelier to be wrong, and the masks check each other.
  if (unseen_ > parameters::back_after && !measurement.crowded) vouched_ = false;
  guard_.observe(measurement, usual_box_area_);
  // A small crop's mask may cling to a scrap of whatever hid the target, which the fast tracker then finds elsewhere.
  const bool clings = is_small() && !measurement.has_neighbour && measurement.visible < parameters::clinging_visible &&
                      agreement == 0 && fast_.state == TrackState::tracking && fast_.confidence > parameters::sure_fast;
  clinging_ = clings && !unseen() ? clinging_ + 1 : 0;
  if (!unseen() && (guard_.is_carried_off(measurement) || clinging_ >= parameters::redirect_after)) {
    trial_.reset();
    outline_ = guard_.fast_box();
    seen_at_ = centre_of(outline_);
    together_ = true;
    astray_ = clinging_ = frames_since_seen_ = 0;
    return {.forget = true};
  }
  if (!believes(measurement, agreement)) {
    if (const std::optional<Trial> failed = std::exchange(trial_, std::nullopt)) {
      unseen_ = failed->unseen;
      seen_at_ = failed->seen_at;
    }
    ++unseen_;
    astray_ = 0;
    return {};
  }
  try_return(measurement, agreement);
  const auto frames = static_cast<float>(std::max(std::exchange(frames_since_seen_, 0), 1));
  outline_ = guard_.accept(measurement, unseen() ? measurement.outline : outline_);
  velocity_ =
      unseen() ? Vec2{0, 0}
               : tracking::mix(velocity_, (centre_of(outline_) - seen_at_) * (1 / frames), parameters::velocity_rate);
  seen_at_ = centre_of(outline_);
  unseen_ = 0;
  crop_side_ *=
      std::pow(side_for(drawn, network_side_) / crop_side_, parameters::zoom_rate * static_cast<float>(weight));
  usual_box_area_ = tracking::mix(usual_box_area_, area_of(outline_), parameters::box_area_rate);
  together_ = agreement > parameters::together;
  const bool fast_astray = fast_.state == TrackState::lost || (!together_ && fast_.confidence < parameters::sure_fast);
  const bool may_lead = measurement.quality > parameters::redirect_quality && !trial_;
  astray_ = fast_astray && may_lead ? astray_ + (vouched_ ? 1 : weight) : 0;

  if (!is_worth_remembering(measurement)) return {.seen = true};
  unpushed_ += weight;
  if (unpushed_ >= parameters::push_interval) unpushed_ = 0;
  return {.seen = true, .remember = true, .push = unpushed_ == 0};
}

/// A mask that has come back by itself may be something else, so the fast tracker gets longer to find the target.
std::optional<Box> CropPolicy::redirection() {
  if (astray_ < (vouched_ ? parameters::redirect_after : parameters::unvouched_after)) return std::nullopt;
  astray_ = 0;
  together_ = true;
  fast_ = {fast_.id, as_drawn(outline_), 1};
  return fast_.box;
}

}  // namespace saccade::segmentation
