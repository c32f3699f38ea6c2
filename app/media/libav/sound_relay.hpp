#pragma once

#include <deque>
#include <mutex>
#include <vector>

#include "media/libav/demuxer.hpp"

namespace saccade::av {

/// The latest sound of a source that can be read only once, kept for recordings. Any thread may use it.
class SoundRelay {
 public:
  static constexpr std::size_t bytes_per_track = 16 << 20;

  /// For the sound streams of `demuxer`.
  explicit SoundRelay(const Demuxer& demuxer);

  /// Takes the sound that `demuxer` has met. The frame just decoded is at `time_s`, which is `shift_s` more than the
  /// demuxer's clock says. After a reconnection, the tracks whose codec is still the same go on.
  void add(Demuxer& demuxer, double time_s, double shift_s, double fps);

  [[nodiscard]] int track_count() const { return static_cast<int>(tracks_.size()); }

  /// Its packets are timed as Frame::sound_time_s is.
  [[nodiscard]] const AVStream& stream(int track) const { return *descriptions_->streams[track]; }

  /// The packet at `place`, which starts at 0 and is moved on, or the oldest kept. Null if it has not come yet.
  [[nodiscard]] Packet next(int track, std::int64_t& place) const;

 private:
  struct Track {
    std::deque<Packet> packets;
    std::int64_t forgotten = 0;
    std::size_t bytes = 0;
  };

  Owned<AVFormatContext, avformat_free_context> descriptions_;
  mutable std::mutex mutex_;
  std::deque<Track> tracks_;
};

}  // namespace saccade::av
