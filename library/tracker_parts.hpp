#pragma once

#include <saccade/tracker.hpp>
#include <vector>

#include "core/tracking/engine.hpp"

namespace saccade {

struct Tracker::Parts {
  Settings settings;  ///< With the backend that is in use.
  Ablation ablation;
  std::unique_ptr<tracking::Engine> engine;
  std::vector<TargetId> ids;  ///< By slot.
  TargetId next_id = 0;
  std::vector<Track> tracks;

  /// Throws InputError if there is no such target.
  [[nodiscard]] int slot_of(TargetId id) const;
  void start(int slot, const Image& image, const Box& box, Stream stream);
};

}  // namespace saccade
