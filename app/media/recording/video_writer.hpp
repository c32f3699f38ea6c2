#pragma once

#include "media/recorder.hpp"
#include "media/recording/audio_track.hpp"

namespace saccade::av {

/// Encodes pictures into a file at their own times, with the source's sound between them.
class VideoWriter {
 public:
  /// The pictures have the size in `source`. Throws InputError, having changed no file, if the options are unusable.
  VideoWriter(RecordOptions options, SourceInfo source);

  /// Takes frames as CanvasMaker gives them.
  void write(const Frame& canvas);
  void finish();

 private:
  void open_encoder();
  void start(const Frame& first);
  [[nodiscard]] RawFrame for_encoder(const Frame& canvas);
  void encode(const AVFrame* picture);

  RecordOptions options_;
  SourceInfo source_;
  Muxer muxer_;
  ColourMatrix matrix_;
  ColourRange range_ = ColourRange::limited;
  Codec encoder_;
  Scaler scaler_;
  AVStream* stream_ = nullptr;
  std::unique_ptr<AudioTrack> audio_;
  double start_s_ = 0;
  std::int64_t last_pts_ = -1;
  std::int64_t last_step_ = 0;
};

}  // namespace saccade::av
