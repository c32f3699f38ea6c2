#pragma once

#include "media/libav/libav.hpp"
#include "media/source.hpp"

namespace saccade::av {

/// The packets of one track of a source's sound, restamped to count from the start of a recording.
class SoundPackets {
 public:
  virtual ~SoundPackets() = default;

  [[nodiscard]] virtual const AVStream& stream() const = 0;

  /// Null at the end, and while the next packet has yet to arrive.
  [[nodiscard]] virtual AVPacket* current() = 0;
  virtual void advance() = 0;

  /// Whether packets arrive as the source is read, so that there may always be more.
  [[nodiscard]] virtual bool is_relayed() const = 0;

  /// Of the current packet.
  [[nodiscard]] double time_s() { return static_cast<double>(current()->pts) * av_q2d(stream().time_base); }
};

[[nodiscard]] int track_count(const Soundtrack& soundtrack);

/// For a recording that starts with `first`. Throws Error if the file cannot be read.
[[nodiscard]] std::unique_ptr<SoundPackets> open_sound(const Soundtrack& soundtrack, int track, const Frame& first);

}  // namespace saccade::av
