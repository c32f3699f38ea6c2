#pragma once

#include <stop_token>

#include "media/source.hpp"

namespace saccade {

/// A camera or a stream, over all its connections. One thread at a time uses it.
class Feed {
 public:
  virtual ~Feed() = default;

  [[nodiscard]] virtual SourceInfo info() const = 0;

  /// The next frame, of the size in info() and later than the one before. Empty if the connection is gone or silent.
  [[nodiscard]] virtual std::optional<Frame> read(const std::stop_token& stop) = 0;

  /// For when read() has given nothing. Throws InputError.
  virtual void reconnect(const std::stop_token& stop) = 0;
};

/// Reads on a thread of its own, keeps only the newest frame, and connects again whenever frames stop coming.
[[nodiscard]] std::unique_ptr<Source> make_live_source(std::unique_ptr<Feed> feed, Warn warn);

/// By a clock that never goes back.
[[nodiscard]] double wall_time_s();

/// Returns early if asked to stop.
void pause_for(double seconds, const std::stop_token& stop);

}  // namespace saccade
