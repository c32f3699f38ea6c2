#include "media/libav/demuxer.hpp"

#include <saccade/errors.hpp>
#include <span>
#include <utility>

#include "core/image_layout.hpp"
#include "media/libav/log.hpp"

namespace saccade::av {
namespace {

constexpr const char* not_a_video = "it is not a video that FFmpeg knows, or its header is damaged";

std::span<AVStream*> streams_of(const AVFormatContext& container) { return {container.streams, container.nb_streams}; }

/// libav offers cover art, and text files drawn as a terminal would show them, as video.
bool is_footage(const AVStream& stream) {
  const AVCodecID codec = stream.codecpar->codec_id;
  return (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) == 0 && codec != AV_CODEC_ID_ANSI &&
         codec != AV_CODEC_ID_BINTEXT;
}

void check_stated_sizes(const AVFormatContext& container) {
  for (const AVStream* stream : streams_of(container)) {
    const AVCodecParameters& codec = *stream->codecpar;
    if (is_footage(*stream) && codec.width > 0 && codec.height > 0) check_image_size(codec.width, codec.height);
  }
}

AVStream* choose_stream(AVFormatContext& container, AVMediaType type) {
  const int best = av_find_best_stream(&container, type, -1, -1, nullptr, 0);
  if (best >= 0 && is_footage(*container.streams[best])) return container.streams[best];
  for (AVStream* stream : streams_of(container)) {
    if (stream->codecpar->codec_type == type && is_footage(*stream)) return stream;
  }
  throw InputError(std::string("it holds no ") + av_get_media_type_string(type));
}

}  // namespace

std::string file_url(const std::string& path) { return "file:" + path; }

Demuxer::Demuxer(const std::string& url, Content content) {
  capture_log();
  Options options;
  options.add("pattern_type=none:rw_timeout=10000000");
  AVFormatContext* opened = nullptr;
  const int status = avformat_open_input(&opened, url.c_str(), nullptr, options.get());
  if (status == AVERROR_INVALIDDATA || status == AVERROR_EOF || status == AVERROR(EINVAL))
    throw InputError(not_a_video);
  if (status < 0) throw InputError(error_text(status));
  container_.reset(opened);

  check_stated_sizes(*container_);
  if (content != Content::still) {
    if (avformat_find_stream_info(opened, nullptr) < 0) throw InputError(not_a_video);
    check_stated_sizes(*container_);
  }
  stream_ = choose_stream(*container_, content == Content::audio ? AVMEDIA_TYPE_AUDIO : AVMEDIA_TYPE_VIDEO);
  // Program streams and AVI leave out presentation times that the frame index needs. libav can work them out for the
  // older codecs, whose frames are reordered simply.
  const AVCodecID codec = stream_->codecpar->codec_id;
  if (codec != AV_CODEC_ID_H264 && codec != AV_CODEC_ID_HEVC) container_->flags |= AVFMT_FLAG_GENPTS;
  for (AVStream* other : streams_of(*container_)) other->discard = other == stream_ ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
}

AVPacket* Demuxer::read() {
  if (std::exchange(packet_is_unread_, false)) return packet_.get();
  // A demuxer that meets damage usually finds its footing again, but may also repeat the error for ever.
  constexpr int max_failures = 100;
  for (int failures = 0; failures < max_failures;) {
    av_packet_unref(packet_.get());
    const int status = av_read_frame(container_.get(), packet_.get());
    if (status == AVERROR_EOF) break;
    if (status < 0) {
      fault_ = error_text(status);
      failures += status == AVERROR_INVALIDDATA || status == AVERROR(EAGAIN) ? 1 : max_failures;
    } else if (packet_->stream_index == stream_->index && packet_->size > 0) {
      fault_.clear();
      return packet_.get();
    }
  }
  return nullptr;
}

bool Demuxer::seek(const Keyframe& key) {
  packet_is_unread_ = false;
  // Transport streams have no table of contents, and their clocks may jump.
  const int traits = container_->iformat->flags;
  const bool by_byte = (traits & AVFMT_TS_DISCONT) != 0 && (traits & AVFMT_NO_BYTE_SEEK) == 0 && key.byte >= 0;
  const int status = by_byte ? av_seek_frame(container_.get(), stream_->index, key.byte, AVSEEK_FLAG_BYTE)
                             : av_seek_frame(container_.get(), stream_->index, key.pts, AVSEEK_FLAG_BACKWARD);
  if (status < 0) return false;
  while (const AVPacket* packet = read()) {
    if ((packet->flags & AV_PKT_FLAG_KEY) == 0 || packet->pts < key.pts) continue;
    packet_is_unread_ = packet->pts == key.pts;
    break;
  }
  return packet_is_unread_;
}

}  // namespace saccade::av
