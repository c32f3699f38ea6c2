#pragma once

#include "media/recording/muxer.hpp"
#include "media/source.hpp"

namespace saccade::av {

/// Carries a source's sound into a recording: as it is where the container takes it, and otherwise as AAC.
class AudioTrack {
 public:
  virtual ~AudioTrack() = default;

  /// Writes the sound that starts before this time in the recording.
  virtual void write_until(double time_s) = 0;

  /// Writes the rest, up to this time.
  virtual void finish(double end_s) { write_until(end_s); }
};

/// Adds a stream to `muxer`, for a recording that starts at `start_s` of the source. Null if the sound is over by
/// then. Throws Error, with `muxer` unchanged, if the sound cannot be read.
[[nodiscard]] std::unique_ptr<AudioTrack> add_audio_track(Muxer& muxer, const Soundtrack& soundtrack, double start_s);

}  // namespace saccade::av
