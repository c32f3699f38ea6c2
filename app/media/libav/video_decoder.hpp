#pragma once

#include <utility>

#include "media/libav/demuxer.hpp"
#include "media/source.hpp"

namespace saccade::av {

/// Decodes a video stream, into pinned memory or with NVDEC if the options say so.
class VideoDecoder {
 public:
  /// Throws InputError with the cause alone.
  VideoDecoder(const AVStream& stream, const SourceOptions& options);
  VideoDecoder(const VideoDecoder&) = delete;
  VideoDecoder& operator=(const VideoDecoder&) = delete;

  /// The next frame in presentation order, or null at the end. Packets that do not decode are passed over.
  [[nodiscard]] RawFrame next(Demuxer& demuxer);

  /// Forgets the packets so far. Call it after a seek.
  void flush();

  /// Whether anything was damaged since the previous call.
  [[nodiscard]] bool take_damage() { return std::exchange(damaged_, false); }

 private:
  static int lend_pinned_buffer(AVCodecContext* codec, AVFrame* frame, int flags);
  void note(int status);

  FramePool pinned_{Storage::pinned};
  Codec codec_;
  bool draining_ = false;
  bool damaged_ = false;
};

}  // namespace saccade::av
