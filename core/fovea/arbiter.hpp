#pragma once

#include <optional>

#include "core/fovea/sighting.hpp"
#include "core/tracking/state/standing.hpp"

namespace saccade::fovea {

/// Makes one track of what the two trackers say. Its confidence feeds the fast tracker's kind of state machine.
class Arbiter {
 public:
  /// `drawn` is the sighting's box as the person would draw it.
  [[nodiscard]] Track seen(const Track& fast, const Sighting& sighting, const Box& drawn);

  /// A sure fast box stands in, but not among other targets, since it is then often on one of them.
  [[nodiscard]] Track unseen(const Track& fast, bool crowded);

 private:
  Track with_state(Track track);

  tracking::Standing standing_{};
  std::optional<tracking::Vec2> steady_size_;
};

}  // namespace saccade::fovea
