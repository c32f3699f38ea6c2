#include "core/segmentation/interlude.hpp"

#include <algorithm>
#include <cmath>

#include "core/regions.hpp"
#include "core/segmentation/measurement.hpp"
#include "core/segmentation/parameters.hpp"

namespace saccade::segmentation {
namespace {

/// `box`, moved and scaled by this share of what takes `from` to `to`.
Box changed_like(const Box& box, const Box& from, const Box& to, float share) {
  return box_at(centre_of(box) + (centre_of(to) - centre_of(from)) * share,
                box.width * std::pow(to.width / from.width, share),
                box.height * std::pow(to.height / from.height, share));
}

}  // namespace

Interlude::Interlude(const Box& first, Mask mask)
    : last_{{0, first, 1}, {0, first, 1}}, mask_(std::move(mask)), surprise_(parameters::first_surprise) {}

float Interlude::interval(const Track& fast) const {
  using namespace parameters;
  if (!last_.seen) {
    if (!last_.crowded && fast.state != TrackState::lost) return doubt_interval;
    return std::clamp(gone_share * static_cast<float>(frames_unseen_), doubt_interval,
                      last_.crowded ? crowded_gone_interval : gone_interval);
  }
  if (may_be_crossing_) return 1;
  if (!last_.agreed || fast.state != TrackState::tracking || fast.confidence < doubt || passes_ < young_passes)
    return doubt_interval;
  const float at_rest =
      tracking::mix(doubt_interval, calm_interval, calm_surprise / std::max(surprise_, calm_surprise));
  const float travel = length(centre_of(fast.box) - centre_of(before_)) / std::sqrt(area_of(fast.box));
  return std::max(1 / (1 / at_rest + travel_need * travel), doubt_interval);
}

// It is a little more than the interval gives, so that no rounding delays a pass.
float Interlude::need(const Track& fast) const { return need_ + 1.001F / interval(fast); }

bool Interlude::is_corroborated(const Track& fast, const Box& other) const {
  return last_.seen && last_.agreed && idle_ < parameters::corroborated_interval &&
         fast.state == TrackState::tracking &&
         overlap_of(corrected(fast.box), other) > parameters::corroborating_overlap;
}

Box Interlude::corrected(const Box& fast) const { return changed_like(fast, last_.fast.box, last_.shown.box, 1); }

Track Interlude::carry(const Track& fast, FrameSize frame) {
  need_ = need(fast);
  ++idle_;
  before_ = fast.box;
  if (!last_.seen) {
    ++frames_unseen_;
    carried_mask_.runs.clear();
    return arbiter_.unseen(fast, last_.crowded);
  }
  const Track track = last_.agreed && fast.state != TrackState::lost
                          ? Track{fast.id, corrected(fast.box), fast.confidence, fast.state}
                          : Track{fast.id, last_.shown.box, parameters::stand_in_confidence, TrackState::uncertain};
  if (std::ssize(carried_) == hindsight_frames) carried_.erase(carried_.begin());
  carried_.push_back(track);
  const tracking::Vec2 shift = centre_of(track.box) - centre_of(last_.shown.box);
  carried_mask_ = shifted(mask_, static_cast<int>(std::lround(shift.x)), static_cast<int>(std::lround(shift.y)),
                          frame.width, frame.height);
  return track;
}

void Interlude::end(const Finding& found, Mask& mask, std::vector<Revision>& revisions) {
  const Box& from = last_.shown.box;
  const Box expected = corrected(found.fast.box);
  // Where the fast tracker has strayed, its steps say nothing, and the target is taken to have gone straight.
  const bool followed = found.agreed && last_.agreed && found.fast.state != TrackState::lost;
  for (int ago = 1; found.seen && ago <= std::ssize(carried_); ++ago) {
    const float share = 1 - static_cast<float>(ago) / static_cast<float>(idle_ + 1);
    Track track = *(carried_.end() - ago);
    track.box = followed ? changed_like(track.box, expected, found.shown.box, share)
                         : changed_like(from, from, found.shown.box, share);
    revisions.push_back({ago, track});
  }
  if (found.seen && last_.seen)
    surprise_ = tracking::mix(surprise_, 1 - overlap_of(expected, found.shown.box), parameters::surprise_rate);
  may_be_crossing_ = found.crowded && found.seen && !mask_.runs.empty() &&
                     area_of(bounds_of(mask)) > parameters::crossing_area * area_of(bounds_of(mask_));
  frames_unseen_ = found.seen ? 0 : frames_unseen_ + 1;
  last_ = found;
  passes_ = std::min(passes_ + 1, parameters::young_passes);
  before_ = found.fast.box;
  std::swap(mask_, mask);
  idle_ = 0;
  need_ = 0;
  carried_.clear();
}

void Interlude::redirect(const Box& box) {
  last_.fast.box = before_ = box;
  last_.agreed = true;
}

}  // namespace saccade::segmentation
