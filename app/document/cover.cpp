#include "document/cover.hpp"

#include <algorithm>
#include <cmath>

#include "core/regions.hpp"

namespace saccade {
namespace {

/// What doubt adds to the margin.
constexpr float doubt_margin = 0.25F;
/// Two tracks of one thing overlap by more.
constexpr float least_agreement = 0.5F;
/// After so long, the best guess at a lost target is only the likeliest stranger: sooner, if it was last seen at an
/// edge.
constexpr double gone_past_edge_s = 0.5;
constexpr double gone_s = 10;

}  // namespace

SurePlace SurePlace::of(const Observation& row, double time_s) {
  const bool is_quad = row.geometry.kind() == TargetKind::quad;
  return {row.box(), row.angle(), time_s, is_quad ? std::optional(row.geometry.quad()) : std::nullopt};
}

void SurePlace::follow(const Observation& row, double row_time_s) {
  if (row.state != TrackState::tracking) return;
  const Box last_shared = parting.value_or(box);
  *this = of(row, row_time_s);
  if (is_one_sided(row)) parting = last_shared;
}

float margin_of(const Box& box, float share) {
  // A small target's box is off by as many pixels as a larger one's.
  constexpr float least_side_px = 16;
  return share * std::max({box.width, box.height, least_side_px});
}

Box with_margin(const Box& box, float share) {
  const float margin = margin_of(box, share);
  return {box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin};
}

float area_outside(std::span<const Box> covers, const Box& box) {
  if (area_of(box) <= 0) return 0;
  const auto cover = std::ranges::find_if(covers, [&](const Box& one) { return shared_area(one, box) > 0; });
  if (cover == covers.end()) return area_of(box);
  const Box hidden = part_within(*cover, box);
  const float right = hidden.x + hidden.width, bottom = hidden.y + hidden.height;
  float area = 0;
  for (const Box& rest : {Box{box.x, box.y, box.width, hidden.y - box.y},
                          {box.x, bottom, box.width, box.y + box.height - bottom},
                          {box.x, hidden.y, hidden.x - box.x, hidden.height},
                          {right, hidden.y, box.x + box.width - right, hidden.height}}) {
    area += area_outside({std::next(cover), covers.end()}, rest);
  }
  return area;
}

bool is_disputed(const Box& box, const std::optional<SecondOpinion>& second) {
  return second && (second->state == TrackState::lost ||
                    (second->state == TrackState::tracking && overlap_of(box, second->box) < least_agreement));
}

bool is_one_sided(const Observation& row) {
  return row.second && row.second->state != TrackState::tracking &&
         overlap_of(row.box(), row.second->box) < least_agreement;
}

std::vector<Box> places_to_cover(const Observation& track, double time_s, const SurePlace& sure, float margin,
                                 const Box& picture) {
  // A box that has shrunk has often slipped onto a part of its target. At half its size, the margin is three times as
  // wide.
  const float shrinking = track.keyframe_side / std::max({track.box().width, track.box().height, 1.0F});
  margin *= 2 * std::clamp(shrinking, 1.0F, 2.0F) - 1;
  std::vector<Box> places;
  if (track.state == TrackState::tracking) {
    places = {with_margin(track.box(), margin)};
  } else {
    places = {with_margin(sure.box, margin + doubt_margin)};
    const Box near = with_margin(sure.box, doubt_margin);
    const bool at_edge = shared_area(near, picture) < 0.99F * area_of(near);
    const bool gone =
        track.state == TrackState::lost && std::abs(time_s - sure.time_s) > (at_edge ? gone_past_edge_s : gone_s);
    if (!gone) places.push_back(with_margin(track.box(), margin + doubt_margin));
  }
  if (track.second && track.second->state != TrackState::lost &&
      overlap_of(track.box(), track.second->box) < least_agreement) {
    places.push_back(with_margin(track.second->box, margin));
  }
  // The direction that is sure may be on somebody else, and the target still where the other lost it.
  if (sure.parting && overlap_of(*sure.parting, sure.box) < least_agreement)
    places.push_back(with_margin(*sure.parting, margin + doubt_margin));
  return places;
}

std::vector<Box> covers_on(std::span<const Observation> tracks, const SurePlaces& sure, const Styling& styling,
                           const Box& picture) {
  std::vector<Box> covers;
  for (const Observation& track : tracks) {
    if (!styling.hides(track.id)) continue;
    const SurePlace place = sure.contains(track.id) ? sure.at(track.id) : SurePlace::of(track, track.time_s);
    std::ranges::copy(places_to_cover(track, track.time_s, place, styling.effect_of(track.id).margin, picture),
                      std::back_inserter(covers));
  }
  return covers;
}

}  // namespace saccade
