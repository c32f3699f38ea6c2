#pragma once

#include <span>

#include "common/named_track.hpp"
#include "media/source.hpp"

namespace saccade {

/// Changes the pictures of a recording in place. It sees every frame, in order.
class Painter {
 public:
  virtual ~Painter() = default;

  /// `canvas` has even sides, and nobody else holds its pixels.
  virtual void paint(const YuvPicture& canvas, double time_s, std::span<const NamedTrack> tracks) = 0;
};

}  // namespace saccade
