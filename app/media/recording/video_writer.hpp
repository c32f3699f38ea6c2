#pragma once

#include "media/recorder.hpp"
#include "media/recording/audio_track.hpp"
#include "media/yuv_picture.hpp"

namespace saccade::av {

/// Encodes pictures into a file at their own times, with the source's sound between them.
class VideoWriter {
 public:
  /// A canvas in the encoder's format.
  struct Picture {
    RawFrame samples;
    ColourMatrix matrix;
    ColourRange range;
  };

  /// The pictures have the size in `source`. Throws InputError, having changed no file, if the options are unusable.
  VideoWriter(RecordOptions options, SourceInfo source);

  /// The source with the tags, depth and fields that the file gets, which the pictures must have.
  [[nodiscard]] const SourceInfo& recorded() const { return source_; }

  /// Whether the pictures are to have alpha.
  [[nodiscard]] bool takes_alpha() const;

  /// Takes a picture as CanvasMaker gives it. Any thread may call this at any time, with a scaler of its own.
  [[nodiscard]] Picture converted(const YuvPicture& canvas, Scaler& scaler) const;

  /// The picture gets the times of `frame`.
  void write(const Picture& picture, const Frame& frame);
  void finish();

 private:
  void start(const Picture& picture, const Frame& first);
  void label_video(const Frame& first);
  [[nodiscard]] std::int64_t ticks_at(double time_s) const;
  void encode(const AVFrame* picture);

  RecordOptions options_;
  SourceInfo source_;
  Muxer muxer_;
  ColourMatrix matrix_;
  ColourRange range_ = ColourRange::limited;
  Codec encoder_;
  AVPixelFormat format_ = AV_PIX_FMT_NONE;  ///< The encoder's.
  FramePool conversions_;
  AVStream* stream_ = nullptr;
  std::vector<std::unique_ptr<AudioTrack>> audio_;
  double start_s_ = 0;
  std::int64_t pictures_ = 0;
  std::int64_t last_pts_ = -1;
  std::int64_t last_step_ = 0;
};

}  // namespace saccade::av
