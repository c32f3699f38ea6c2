#pragma once

#include <atomic>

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
  [[nodiscard]] bool take_damage() { return damaged_.exchange(false); }

  /// Takes each of libav's log messages, from any thread. FFmpeg 5's threaded decoders may hand out a frame before they
  /// flag it as patched up, so their log is the only sure sign.
  static void overhear(void* speaker, std::string_view format);

 private:
  static int lend_buffer(AVCodecContext* codec, AVFrame* frame, int flags);
  void open(const AVStream& stream, Decoder kind);
  void send(const AVStream& stream, const AVPacket* packet);
  void note(int status);

  int threads_;
  bool wants_pinned_;
  bool gpu_untried_ = false;  ///< NVDEC has been asked, and has given no frame yet.
  std::optional<FramePool> pinned_;
  std::atomic<bool> damaged_ = false;
  Codec codec_;  ///< Its threads use the members above.
  bool draining_ = false;
};

}  // namespace saccade::av
