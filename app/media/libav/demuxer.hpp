#pragma once

#include <string>

#include "media/libav/libav.hpp"

namespace saccade::av {

/// A packet from which decoding can start.
struct Keyframe {
  std::int64_t pts = 0;
  std::int64_t byte = -1;
};

/// The URL under which libav takes a path for nothing but a path.
[[nodiscard]] std::string file_url(const std::string& path);

/// The packets of one stream of a container.
class Demuxer {
 public:
  enum class Content : std::uint8_t { video, audio, still };

  /// Throws InputError with the cause alone, which includes the lack of such a stream.
  Demuxer(const std::string& url, Content content);

  [[nodiscard]] AVFormatContext& container() const { return *container_; }
  [[nodiscard]] AVStream& stream() const { return *stream_; }

  /// The next packet, which lasts until the next call, or null at the end.
  AVPacket* read();

  /// Why reading ended before the end of the file, or nothing.
  [[nodiscard]] const std::string& fault() const { return fault_; }

  /// True if the next packet is `key`. Otherwise the place is unknown.
  [[nodiscard]] bool seek(const Keyframe& key);

 private:
  Owned<AVFormatContext, avformat_close_input> container_;
  AVStream* stream_ = nullptr;
  Packet packet_ = make_packet();
  bool packet_is_unread_ = false;
  std::string fault_;
};

}  // namespace saccade::av
