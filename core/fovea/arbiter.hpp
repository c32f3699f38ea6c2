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

  /// `taken` says that the place is another target's.
  [[nodiscard]] Track unseen(const Track& fast, bool taken);

 private:
  Track with_state(Track track);

  tracking::Standing standing_{};
  std::optional<tracking::Vec2> steady_size_;
};

}  // namespace saccade::fovea
