#include "library/finding/member.hpp"

#include <algorithm>
#include <cmath>

#include "core/regions.hpp"
#include "core/segmentation/measurement.hpp"
#include "library/finding/parameters.hpp"

namespace saccade::finding {
namespace {

using segmentation::box_at;
using segmentation::centre_of;

constexpr float unsure_confidence = 0.4F;  // Within the range of an uncertain track.

Box box_between(const Box& from, const Box& to, float share) {
  return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share), std::lerp(from.width, to.width, share),
          std::lerp(from.height, to.height, share)};
}

/// The part in the picture, or else a pixel at its edge, so that the box can start a target.
Box kept_in(const Box& box, const Box& picture) {
  return trackable_part(box, picture)
      .value_or(Box{std::clamp(box.x, 0.0F, picture.width - 1), std::clamp(box.y, 0.0F, picture.height - 1), 1, 1});
}

Box scaled_about_centre(const Box& box, float factor) {
  return box_at(centre_of(box), factor * box.width, factor * box.height);
}

/// A gain for each frame, over several.
float gain_over(int frames, float gain) { return 1 - std::pow(1 - gain, static_cast<float>(frames)); }

float confidence_of(const Sighting& sighting) { return std::clamp(sighting.detection.score, 0.5F, 1.0F); }

}  // namespace

Member::Member(TargetId id, const Sighting& first)
    : track_{id, first.detection.box, confidence_of(first)},
      name_(first.detection.name),
      box_(first.detection.box),
      anchor_(box_),
      signature_(first.signature),
      is_for_cover_(first.is_for_cover),
      is_credible_(first.is_clear) {}

void Member::advance(const std::optional<Track>& carried) {
  carried_ = carried;
  ++age_;
  ++unseen_;
}

Box Member::course_after(int frames) const {
  const auto believed = static_cast<float>(std::min(frames, parameters::course_frames));
  return box_at(centre_of(box_) + velocity_ * believed, box_.width, box_.height);
}

std::optional<Box> Member::followed() const {
  if (!carried_ || carried_->state == TrackState::lost || is_hidden_) return std::nullopt;
  const Box& now = carried_->box;
  // A tracker's box that shrinks has often slipped onto a part of its target.
  const float least_scale = is_for_cover_ ? 1 : 0;
  return box_at(centre_of(box_) + (centre_of(now) - centre_of(anchor_)),
                box_.width * std::max(now.width / anchor_.width, least_scale),
                box_.height * std::max(now.height / anchor_.height, least_scale));
}

Box Member::expected() const { return followed().value_or(course_after(unseen_)); }

float Member::affinity(const Sighting& sighting) const {
  using namespace parameters;
  const Box& box = sighting.detection.box;
  const float slack = sure_hits_ == 1 && misses_ == 0 && sighting.is_sure
                          ? std::min(first_slack * static_cast<float>(unseen_ - 1), most_slack)
                          : 0;
  const float on_course =
      overlap_of(scaled_about_centre(course_after(unseen_), 1 + slack), scaled_about_centre(box, 1 + slack));
  const float on_track = overlap_of(expected(), box);
  const float least = sighting.detection.name != name_ ? other_class_overlap
                      : sighting.is_sure               ? least_overlap
                                                       : weak_overlap;
  if (std::max(on_course, on_track) < least) return 0;
  const float looks = likeness_weight * (signature_.likeness(sighting.signature) - usual_likeness);
  return std::lerp(on_course, on_track, tracker_weight) + looks -
         height_weight * std::abs(std::log(box.height / box_.height)) - recency_weight * static_cast<float>(misses_);
}

float Member::kinship(const Member& newcomer) const {
  using namespace parameters;
  const int gap = unseen_ - newcomer.age_;
  if (gap <= 0 || name_ != newcomer.name_) return 0;
  const Box& first = newcomer.first_box();
  const float growth = first.height / box_.height;
  const float reach = (return_reach + return_drift * static_cast<float>(gap)) * std::sqrt(area_of(box_));
  const auto from = [&](const Box& place) { return length(centre_of(first) - centre_of(place)) / reach; };
  const float distance = std::min(from(course_after(gap)), from(box_));  // It may have stopped, or turned back.
  if (distance > 1 || std::max(growth, 1 / growth) > return_growth) return 0;
  return (signature_.likeness(newcomer.signature_) - return_likeness) * (2 - distance);
}

bool Member::see(const Sighting& sighting, Hindsight& hindsight) {
  using namespace parameters;
  const Box& seen = sighting.detection.box;
  const Box before = box_, guess = expected();
  const Box prior = box_between(course_after(unseen_), guess, tracker_weight);
  const Box sized = box_between(prior, seen, gain_over(unseen_, size_gain));
  box_ = box_at(centre_of(box_between(prior, seen, gain_over(unseen_, place_gain))), sized.width, sized.height);
  const tracking::Vec2 pace = (centre_of(box_) - centre_of(before)) * (1 / static_cast<float>(unseen_));
  const float early_gain = static_cast<float>(unseen_) / static_cast<float>(age_);
  velocity_ = velocity_ + (pace - velocity_) * std::max(gain_over(unseen_, velocity_gain), early_gain);
  if (sighting.is_sure) signature_.learn(sighting.signature, signature_rate);
  revise(before, guess, hindsight);

  const bool has_strayed = !followed() || overlap_of(carried_->box, box_) < strayed_overlap;
  anchor_ = has_strayed ? box_ : carried_->box;
  track_ = {id(), box_, confidence_of(sighting)};
  ++reports_;
  sure_hits_ += sighting.is_sure ? 1 : 0;
  unseen_ = misses_ = lost_for_ = 0;
  is_hidden_ = false;
  is_credible_ |= sighting.is_clear || (sighting.is_sure && age_ >= glimpse_frames);
  if (!is_established_ && has_lasted()) {
    is_established_ = true;
    if (!is_on_probation()) note_arrival(hindsight);
  }
  return has_strayed;
}

/// The tracker's error is spread over the frames since the last detection. If it lost its way, they get a straight one.
void Member::revise(const Box& before, const Box& expected, Hindsight& hindsight) {
  const bool kept_up = followed() && lost_for_ == 0 && overlap_of(expected, box_) >= parameters::strayed_overlap;
  for (int ago = 1; ago < unseen_ && ago <= std::ssize(recent_); ++ago) {
    Track& track = *(recent_.end() - ago);
    const float share = 1 - static_cast<float>(ago) / static_cast<float>(unseen_);
    if (kept_up && track.state != TrackState::lost) {
      const Box corrected =
          box_at(centre_of(track.box) + (centre_of(box_) - centre_of(expected)),
                 track.box.width * box_.width / expected.width, track.box.height * box_.height / expected.height);
      track.box = box_between(track.box, corrected, share);
    } else {
      track = {id(), box_between(before, box_, share), unsure_confidence, TrackState::uncertain};
    }
    if (!is_on_probation()) hindsight.revisions.push_back({ago, track});
  }
  if (is_on_probation()) return;
  recent_.clear();
  if (is_for_cover_ && !kept_up && misses_ > 0) hindsight.arrivals.push_back({id(), 0, unseen_ - 1});
}

void Member::miss(std::span<const Box> taken) {
  ++misses_;
  ++reports_;
  const Box guess = expected();
  is_hidden_ |= std::ranges::any_of(
      taken, [&](const Box& other) { return shared_area(guess, other) > parameters::taken_share * area_of(guess); });
}

void Member::conclude(const Box& picture) {
  if (unseen_ > 0) {
    const bool is_followed = followed() && (misses_ == 0 || carried_->state == TrackState::tracking);
    lost_for_ = is_followed ? 0 : lost_for_ + 1;
    track_ = is_followed ? Track{id(), expected(), carried_->confidence, carried_->state}
                         : Track{id(), course_after(unseen_), 0, TrackState::lost};
  }
  track_.box = kept_in(track_.box, picture);
  if (std::ssize(recent_) > std::max(parameters::unseen_frames, parameters::longest_probation))
    recent_.erase(recent_.begin());
  recent_.push_back(track_);
}

void Member::confirm(TargetId id, const Member* former, const Box& picture, Hindsight& hindsight) {
  track_.id = id;
  is_established_ |= former != nullptr && former->is_established_;
  const int gap = former != nullptr ? former->unseen_ - age_ : 0;
  // Between two places at the edge it was out of the picture, and not hidden.
  const bool was_hidden = former != nullptr && gap <= parameters::bridged_frames &&
                          !(is_at_edge(former->box_, picture) && is_at_edge(first_box(), picture));
  for (int step = 1; was_hidden && step < gap; ++step) {
    const Box box = box_between(former->box_, first_box(), static_cast<float>(step) / static_cast<float>(gap));
    hindsight.revisions.push_back({age_ + gap - step, {id, box, unsure_confidence, TrackState::uncertain}});
  }
  for (int ago = static_cast<int>(recent_.size()); Track track : recent_) {
    track.id = id;
    hindsight.revisions.push_back({ago--, track});
  }
  recent_.clear();
  anchor_ = box_;
  if (former != nullptr) unseen_before_ = gap - 1;
  note_arrival(hindsight);
}

void Member::note_arrival(Hindsight& hindsight) const {
  const int most = is_established_ ? parameters::unseen_frames : parameters::glimpse_reach;
  hindsight.arrivals.push_back({id(), age_, std::min(most, unseen_before_)});
}

bool Member::has_passed(Haste haste) const {
  return unseen_ == 0 && (is_established_ || (is_credible_ && haste != Haste::none));
}

bool Member::has_lasted() const {
  if (sure_hits_ >= parameters::ample_hits) return true;
  return age_ >= parameters::probation_frames && sure_hits_ >= 2 &&
         static_cast<float>(sure_hits_) >= parameters::sure_share * static_cast<float>(reports_);
}

bool Member::is_over() const {
  using namespace parameters;
  if (is_on_probation()) return misses_ > probation_misses || age_ > longest_probation;
  if (!is_established_) return misses_ > probation_misses;
  return misses_ > 0 && (lost_for_ > lost_frames || (misses_ > 1 && unseen_ > unseen_frames));
}

}  // namespace saccade::finding
