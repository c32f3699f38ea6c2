#pragma once

#include <filesystem>

#include "media/libav/libav.hpp"

namespace saccade::av {

/// Writes MP4, QuickTime or Matroska in short pieces, each complete in itself, so that the file plays wherever it
/// stops. A failed write throws Error.
class Muxer {
 public:
  /// Creates nothing yet. Throws InputError if the extension is not one of the three.
  explicit Muxer(std::filesystem::path path);

  [[nodiscard]] const AVOutputFormat& format() const { return *container_->oformat; }
  [[nodiscard]] bool is_matroska() const;

  /// Throws InputError.
  void create_file();

  [[nodiscard]] AVStream& add_stream();
  [[nodiscard]] AVStream& add_stream(const AVCodecContext& encoder);

  /// Call it once, after adding the streams.
  void start();

  /// Takes the packets of all streams in order of time.
  void write(AVPacket& packet, AVRational time_base, const AVStream& stream);

  /// Removes the file if start() was never called, since it would not play.
  void finish();

 private:
  void check_write(int status) const;

  std::filesystem::path path_;
  Owned<AVIOContext, avio_closep> file_;
  Owned<AVFormatContext, avformat_free_context> container_;
  bool started_ = false;
};

}  // namespace saccade::av
