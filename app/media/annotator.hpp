#pragma once

#include <span>

#include "common/named_track.hpp"
#include "media/source.hpp"

namespace saccade {

/// Draws boxes as a recording does, on pictures for an ordinary screen.
class Annotator {
 public:
  explicit Annotator(SourceInfo source);
  ~Annotator();

  /// Takes frames in order, and gives a new one.
  [[nodiscard]] Frame operator()(const Frame& frame, std::span<const NamedTrack> tracks);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace saccade
