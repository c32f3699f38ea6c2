#include "common/cover.hpp"

#include <algorithm>

namespace saccade {
namespace {

/// What doubt adds to the margin.
constexpr float doubt_margin = 0.25F;

}  // namespace

Box with_margin(const Box& box, float share) {
  // A small target's box is off by as many pixels as a larger one's.
  constexpr float least_side_px = 16;
  const float margin = share * std::max({box.width, box.height, least_side_px});
  return {box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin};
}

std::vector<Box> places_to_cover(const NamedTrack& track, const SurePlace& sure, float margin) {
  if (track.state == TrackState::tracking) return {with_margin(track.box, margin)};
  return {with_margin(sure.box, margin + doubt_margin), with_margin(track.box, margin + doubt_margin)};
}

}  // namespace saccade
