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
  /// Throws std::bad_alloc if memory is short.
  [[nodiscard]] RawFrame next(Demuxer& demuxer);

  /// Forgets the packets so far. Call it after a seek.
  void flush();

  /// It may now leave out the pictures before `pts` that no other needs. False if it cannot tell which those are.
  bool skip_before(std::int64_t pts) {
    if (can_skip_) first_wanted_ = pts;
    return can_skip_;
  }

  /// Whether anything was damaged since the previous call.
  [[nodiscard]] bool take_damage() { return damaged_.exchange(false); }

  /// Whether the pictures themselves state a rate. It is known once one has been decoded.
  [[nodiscard]] bool knows_rate() const { return codec_->framerate.num > 0; }

  /// Where in the file the packet of a decoded frame lies, or a negative number.
  [[nodiscard]] static std::int64_t byte_of(const AVFrame& frame);

  /// Takes each of libav's log messages, from any thread. FFmpeg 5's threaded decoders may hand out a frame before they
  /// flag it as patched up, so their log is the only sure sign.
  static void overhear(void* speaker, std::string_view format);

 private:
  static int lend_buffer(AVCodecContext* codec, AVFrame* frame, int flags);
  void open(const AVStream& stream, Decoder kind);
  void send(const AVStream& stream, AVPacket* packet);
  void carry_orientation(AVFrame& frame);
  void note(int status);

  int threads_;
  bool wants_pinned_;
  bool can_skip_;
  std::int64_t first_wanted_ = AV_NOPTS_VALUE;
  bool gpu_untried_ = false;  ///< NVDEC has been asked, and has given no frame yet.
  std::optional<FramePool> pinned_;
  std::atomic<bool> damaged_ = false;
  std::atomic<bool> starved_ = false;  ///< There was no memory for a picture, which decoders report as damage.
  Codec codec_;                        ///< Its threads use the members above.
  bool draining_ = false;
  std::vector<std::uint8_t> display_matrix_;
  std::optional<std::vector<std::uint8_t>> first_display_matrix_;
};

}  // namespace saccade::av
