#include "media/recording/muxer.hpp"

#include <fmt/format.h>

#include <saccade/errors.hpp>
#include <span>

#include "io/file_names.hpp"
#include "media/libav/log.hpp"

namespace saccade::av {
namespace {

const char* format_name(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".mp4" || extension == ".m4v") return "mp4";
  if (extension == ".mov") return "mov";
  if (extension == ".mkv") return "matroska";
  throw InputError(fmt::format("cannot record to '{}': the name must end in .mp4, .mov or .mkv", path.string()));
}

}  // namespace

Muxer::Muxer(std::filesystem::path path) : path_(std::move(path)) {
  capture_log();
  AVFormatContext* container = nullptr;
  check(avformat_alloc_output_context2(&container, nullptr, format_name(path_), nullptr), "set up the recording");
  container_.reset(container);
  container_->flush_packets = 1;
}

bool Muxer::is_matroska() const { return std::string_view(format().name) == "matroska"; }

void Muxer::create_file(const MayReplace& may_replace) { container_->pb = &file_.emplace(path_, may_replace).io(); }

AVStream& Muxer::add_stream() { return *allocated(avformat_new_stream(container_.get(), nullptr)); }

AVStream& Muxer::add_stream(const AVCodecContext& encoder) {
  AVStream& stream = add_stream();
  check(avcodec_parameters_from_context(stream.codecpar, &encoder), "set up the recording");
  // Apple's players refuse the usual hev1, which allows headers among the pictures.
  if (encoder.codec_id == AV_CODEC_ID_HEVC && !is_matroska()) stream.codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
  stream.time_base = encoder.time_base;
  stream.sample_aspect_ratio = encoder.sample_aspect_ratio;
  stream.avg_frame_rate = encoder.framerate;
  return stream;
}

void Muxer::start() {
  Options options;
  // delay_moov waits for the first piece, to write the edit list that keeps reordered pictures in step with the sound.
  options.add(is_matroska() ? "cluster_time_limit=300"
                            : "movflags=empty_moov+delay_moov+default_base_moof:frag_duration=300000");
  check_write(avformat_write_header(container_.get(), options.get()));
  started_ = true;
  header_bytes_ = avio_tell(container_->pb);
}

void Muxer::write(AVPacket& packet, AVRational time_base, const AVStream& stream) {
  av_packet_rescale_ts(&packet, time_base, stream.time_base);
  packet.stream_index = stream.index;
  check_write(av_write_frame(container_.get(), &packet));
  if (avio_tell(container_->pb) > header_bytes_) file_->publish();  // It has a whole piece, and so it plays.
}

void Muxer::finish() {
  if (!started_) return;
  check_write(av_write_trailer(container_.get()));
  file_->close();
}

void Muxer::check_write(int status) const {
  if (file_) file_->check();
  if (status < 0) throw Error(fmt::format("cannot write '{}': {}", path_.string(), error_text(status)));
}

void Muxer::drop_titles() {
  for (AVStream* stream : std::span(container_->streams, container_->nb_streams)) {
    for (const char* key : {"title", "handler_name"}) av_dict_set(&stream->metadata, key, nullptr, 0);
  }
}

}  // namespace saccade::av
