#pragma once

#include <span>

#include "common/named_track.hpp"
#include "media/source.hpp"
#include "media/yuv_picture.hpp"

namespace saccade {

/// Pans the largest crop of a given shape smoothly after one target, and holds still while that is lost.
class Follower {
 public:
  /// `aspect` is width over height, as shown.
  Follower(TargetId target, double aspect, const SourceInfo& source);

  /// Both are even.
  [[nodiscard]] int width() const { return across_.length; }
  [[nodiscard]] int height() const { return down_.length; }

  /// Takes every frame in order, as CanvasMaker gives it.
  [[nodiscard]] YuvPicture crop(const YuvPicture& canvas, double time_s, std::span<const NamedTrack> tracks);

 private:
  /// The crop's place along one axis, in pixels.
  struct Pan {
    int room = 0;
    int length = 0;
    double centre = room / 2.0;
    double goal = centre;
    double speed = 0;

    void move(double elapsed_s);
  };

  TargetId target_;
  Pan across_;
  Pan down_;
  std::optional<double> time_s_;
  FramePool pool_;
};

}  // namespace saccade
