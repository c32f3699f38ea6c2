#include "core/fovea/arbiter.hpp"

#include <algorithm>

#include "core/fovea/recipe.hpp"
#include "core/regions.hpp"
#include "core/tracking/decide/state_machine.hpp"

namespace saccade::fovea {
namespace {

using tracking::mix;
using tracking::ramp;

Box mix_boxes(const Box& from, const Box& to, float share) {
  return {mix(from.x, to.x, share), mix(from.y, to.y, share), mix(from.width, to.width, share),
          mix(from.height, to.height, share)};
}

}  // namespace

Track Arbiter::seen(const Track& fast, const Sighting& sighting, const Box& drawn) {
  const Box fitted = mix_boxes(sighting.outline, drawn, recipe::drawn_share);
  const tracking::Vec2 size{fitted.width, fitted.height};
  steady_size_ = mix(steady_size_.value_or(size), size, recipe::steady_rate);
  const tracking::Vec2 steadied = mix(size, *steady_size_, recipe::steady_share);

  const float agreement = fast.state == TrackState::lost ? 0 : overlap_of(drawn, fast.box);
  const float fast_share = recipe::fast_share - recipe::quality_weight * (sighting.quality - recipe::usual_quality) +
                           recipe::confidence_weight * (fast.confidence - recipe::usual_confidence);
  const float blending = ramp(agreement, recipe::blend_agreement, recipe::blend_agreement + recipe::blend_span);
  const Box box = mix_boxes(box_at(centre_of(fitted), steadied.x, steadied.y), fast.box,
                            std::clamp(fast_share, 0.0F, 1.0F) * blending);

  // A mask is borne out by the network's own word, or by the fast tracker's.
  const float support =
      std::max(ramp(sighting.visible, recipe::doubtful_visible, recipe::sure_visible) * sighting.quality,
               agreement * fast.confidence);
  return with_state({fast.id, box, mix(recipe::seen_confidence, 1.0F, support)});
}

Track Arbiter::unseen(const Track& fast, bool crowded) {
  steady_size_.reset();
  const bool stands_in = !crowded && fast.state == TrackState::tracking && fast.confidence > recipe::sure_fast;
  return with_state({fast.id, fast.box, stands_in ? recipe::stand_in_confidence : 0});
}

Track Arbiter::with_state(Track track) {
  standing_ = tracking::standing_after(standing_, {.quality = track.confidence, .same_guess = true});
  track.state = standing_.state;
  return track;
}

}  // namespace saccade::fovea
