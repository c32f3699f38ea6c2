#pragma once

#include <filesystem>

#include "media/libav/libav.hpp"
#include "media/recording/muxer_file.hpp"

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
  void create_file(const MayReplace& may_replace = {});

  [[nodiscard]] AVStream& add_stream();
  [[nodiscard]] AVStream& add_stream(const AVCodecContext& encoder);

  /// Call it once, after adding the streams.
  void start();

  /// Takes the packets of all streams in order of time.
  void write(AVPacket& packet, AVRational time_base, const AVStream& stream);

  /// Writes no file if start() was never called, since it would not play.
  void finish();

  /// Takes the titles off the streams that have been added.
  void drop_titles();

 private:
  void check_write(int status) const;

  std::filesystem::path path_;
  std::optional<MuxerFile> file_;
  Owned<AVFormatContext, avformat_free_context> container_;
  bool started_ = false;
  std::int64_t header_bytes_ = 0;
};

}  // namespace saccade::av
