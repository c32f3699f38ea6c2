#include "core/segmentation/arbiter.hpp"

#include <algorithm>

#include "core/regions.hpp"
#include "core/segmentation/parameters.hpp"
#include "core/tracking/state_machine.hpp"

namespace saccade::segmentation {
namespace {

using tracking::mix;
using tracking::ramp;

Box mix_boxes(const Box& from, const Box& to, float share) {
  return {mix(from.x, to.x, share), mix(from.y, to.y, share), mix(from.width, to.width, share),
          mix(from.height, to.height, share)};
}

}  // namespace

Track Arbiter::seen(const Track& fast, const MaskMeasurement& measurement, const Box& drawn) {
  frames_unseen_ = 0;
  const Box fitted = mix_boxes(measurement.outline, drawn, parameters::drawn_share);
  const tracking::Vec2 size{fitted.width, fitted.height};
  steady_size_ = mix(steady_size_.value_or(size), size, parameters::steady_rate);
  const tracking::Vec2 steadied = mix(size, *steady_size_, parameters::steady_share);

  const float agreement = fast.state == TrackState::lost ? 0 : overlap_of(drawn, fast.box);
  const float fast_share = parameters::fast_share -
                           parameters::quality_weight * (measurement.quality - parameters::usual_quality) +
                           parameters::confidence_weight * (fast.confidence - parameters::usual_confidence);
  const float blending =
      ramp(agreement, parameters::blend_agreement, parameters::blend_agreement + parameters::blend_span);
  const Box box = mix_boxes(box_at(centre_of(fitted), steadied.x, steadied.y), fast.box,
                            std::clamp(fast_share, 0.0F, 1.0F) * blending);

  // A mask is borne out by the network's own word, or by the fast tracker's.
  const float support =
      std::max(ramp(measurement.visible, parameters::doubtful_visible, parameters::sure_visible) * measurement.quality,
               agreement * fast.confidence);
  return with_state({fast.id, box, mix(parameters::seen_confidence, 1.0F, support)});
}

Track Arbiter::unseen(const Track& fast, bool crowded) {
  steady_size_.reset();
  const bool stands_in = ++frames_unseen_ <= parameters::stand_in_frames && !crowded &&
                         fast.state == TrackState::tracking && fast.confidence > parameters::sure_fast;
  Track track = with_state({fast.id, fast.box, stands_in ? parameters::stand_in_confidence : 0});
  if (track.state == TrackState::lost) track.confidence = std::min(fast.confidence, parameters::stand_in_confidence);
  return track;
}

Track Arbiter::with_state(Track track) {
  status_ = tracking::status_after(status_, {.quality = track.confidence, .same_guess = true});
  track.state = status_.state;
  return track;
}

}  // namespace saccade::segmentation
