#pragma once

#include <span>

#include "common/named_track.hpp"
#include "media/source.hpp"

namespace saccade {

/// Changes the pictures of a recording in place. It sees every frame, in order.
class Painter {
 public:
  virtual ~Painter() = default;

  /// `canvas` is I420 on the host, with even sides, and nobody else holds its pixels.
  virtual void paint(const Frame& canvas, std::span<const NamedTrack> tracks) = 0;
};

}  // namespace saccade
