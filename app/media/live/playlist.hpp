#pragma once

#include <deque>
#include <optional>

#include "media/frame.hpp"

// What a live playlist needs beyond other streams, because it comes in segments that stay on the server.
namespace saccade {

/// Knows the frames that come again after a reconnection. Timestamps alone would not do, since an encoder that restarts
/// uses the same ones for new footage.
class RecentFrames {
 public:
  /// False if it has been added before. `image` is on the host.
  bool add(const Image& image, std::int64_t stamp);

 private:
  std::deque<std::size_t> marks_;
};

/// Plays a segment at its own speed, or else only its last frame would be seen. After a delay, such as the download of
/// a segment, it catches up at twice that.
class Pacer {
 public:
  /// How long to hold the next frame back.
  [[nodiscard]] double delay_s(double time_s, double wall_s);

 private:
  struct Shown {
    double origin_s;  ///< When time 0 was due.
    double time_s;
    double wall_s;
  };
  std::optional<Shown> last_;
};

}  // namespace saccade
