#include "media/libav/video_decoder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <saccade/errors.hpp>

#include "media/libav/log.hpp"
#include "media/libav/nvdec.hpp"

namespace saccade::av {
namespace {

/// In HEVC, a picture that is marked as unused may yet serve a higher temporal layer. The record of ISO/IEC 14496-15
/// counts the layers.
bool marks_unused_pictures(const AVCodecParameters& codec) {
  constexpr int layers_byte = 21;
  if (codec.codec_id != AV_CODEC_ID_HEVC) return codec.codec_id == AV_CODEC_ID_H264;
  return codec.extradata_size > layers_byte && codec.extradata[0] == 1 && (codec.extradata[layers_byte] >> 3 & 7) == 1;
}

}  // namespace

VideoDecoder::VideoDecoder(const AVStream& stream, const SourceOptions& options)
    : threads_(std::min(options.threads, 16)),
      wants_pinned_(options.pinned),
      can_skip_(marks_unused_pictures(*stream.codecpar)) {
  open(stream, options.decoder);
}

void VideoDecoder::open(const AVStream& stream, Decoder kind) {
  const AVCodecID id = stream.codecpar->codec_id;
  const AVCodec* on_gpu = kind == Decoder::nvdec ? find_nvdec_decoder(id) : nullptr;
  gpu_untried_ = on_gpu != nullptr;
  const AVCodec* decoder = on_gpu != nullptr ? on_gpu : avcodec_find_decoder(id);
  if (decoder == nullptr) throw InputError(fmt::format("this FFmpeg has no decoder for {}", avcodec_get_name(id)));
  codec_ = make_codec(decoder);
  check(avcodec_parameters_to_context(codec_.get(), stream.codecpar), "set up the decoder");
  codec_->pkt_timebase = stream.time_base;
  codec_->framerate = {0, 1};
  // OpenEXR holds linear light.
  if (id == AV_CODEC_ID_EXR) av_opt_set(codec_->priv_data, "apply_trc", "iec61966_2_1", 0);
#ifdef AV_CODEC_FLAG_COPY_OPAQUE
  codec_->flags |= AV_CODEC_FLAG_COPY_OPAQUE;
#endif
  codec_->max_pixels = std::int64_t{max_image_side + 64} * (max_image_side + 64);
  codec_->thread_count = threads_;
  if (on_gpu != nullptr) {
    codec_->hw_device_ctx = open_cuda_device().release();
    codec_->thread_count = 1;
  } else if (wants_pinned_ && (decoder->capabilities & AV_CODEC_CAP_DR1) != 0) {
    pinned_.emplace(Storage::pinned);
  }
  codec_->opaque = this;
  codec_->get_buffer2 = lend_buffer;
#if LIBAVCODEC_VERSION_MAJOR < 60
  // Without this, the decoder's threads queue up for the calling one whenever they need a buffer.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  codec_->thread_safe_callbacks = 1;
#pragma GCC diagnostic pop
#endif
  const int status = avcodec_open2(codec_.get(), decoder, nullptr);
  if (status < 0) throw InputError(fmt::format("its {} does not decode: {}", decoder->name, error_text(status)));
}

/// Only 8-bit 4:2:0 goes to the tracker as decoded. The rest reaches pinned memory when it is converted.
int VideoDecoder::lend_buffer(AVCodecContext* codec, AVFrame* frame, int flags) {
  auto& self = *static_cast<VideoDecoder*>(codec->opaque);
  const std::optional<FramePool>& pinned = self.pinned_;
  if (!pinned || (frame->format != AV_PIX_FMT_YUV420P && frame->format != AV_PIX_FMT_YUVJ420P)) {
    const int status = avcodec_default_get_buffer2(codec, frame, flags);
    if (status == AVERROR(ENOMEM)) self.starved_ = true;
    return status;
  }
  int width = frame->width;
  int height = frame->height;
  avcodec_align_dimensions(codec, &width, &height);
  constexpr int alignment = 64;
  const int pitch = FFALIGN(width, 2 * alignment);
  const std::size_t luma = static_cast<std::size_t>(pitch) * FFALIGN(height, 2);
  const std::size_t size = luma + luma / 2 + 2 * alignment;
  try {
    const auto bytes = pinned->buffer(size);
    frame->buf[0] = make_buffer(bytes, bytes.get(), size).release();
  } catch (const std::exception&) {
    self.starved_ = true;
    return AVERROR(ENOMEM);
  }
  frame->data[0] = frame->buf[0]->data;
  frame->data[1] = frame->data[0] + luma;
  frame->data[2] = frame->data[1] + luma / 4;
  frame->linesize[0] = pitch;
  frame->linesize[1] = frame->linesize[2] = pitch / 2;
  frame->extended_data = frame->data;
  return 0;
}

void VideoDecoder::overhear(void* speaker, std::string_view format) {
  // A decoder's own tables are not lent. When one cannot be had, only errno tells why.
  const bool starves = errno == ENOMEM && (format.starts_with("no frame") || format.starts_with("decode_slice_header"));
  if (speaker == nullptr || !(starves || format.starts_with("concealing"))) return;
  if (*static_cast<const AVClass**>(speaker) != avcodec_get_class()) return;
  const auto* codec = static_cast<const AVCodecContext*>(speaker);
  if (codec->get_buffer2 != lend_buffer) return;
  auto& self = *static_cast<VideoDecoder*>(codec->opaque);
  (starves ? self.starved_ : self.damaged_) = true;
}

void VideoDecoder::note(int status) {
  const bool gpu_failed = status == AVERROR_EXTERNAL && codec_->hw_device_ctx != nullptr;
  if (gpu_failed) throw DeviceError("NVDEC failed: " + take_logged_error());
  if (starved_.exchange(false) || status == AVERROR(ENOMEM)) throw std::bad_alloc();
  if (status < 0) damaged_ = true;
}

RawFrame VideoDecoder::next(Demuxer& demuxer) {
  RawFrame frame = make_frame();
  // While draining, each of the decoder's threads may report one error before the next frame or the end.
  for (int tries_left = 64; tries_left > 0; tries_left -= draining_ ? 1 : 0) {
    const int status = avcodec_receive_frame(codec_.get(), frame.get());
    if (status == AVERROR_EOF) break;
    if (status >= 0) {
      note(status);
      carry_orientation(*frame);
      gpu_untried_ = false;
      if (frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0) damaged_ = true;
      return frame;
    }
    if (status != AVERROR(EAGAIN)) note(status);
    if (draining_) continue;
    AVPacket* packet = demuxer.read();
    draining_ = packet == nullptr;
    if (packet != nullptr && (packet->flags & AV_PKT_FLAG_CORRUPT) != 0) damaged_ = true;
    send(demuxer.stream(), packet);
  }
  return nullptr;
}

/// In H.264 and HEVC, an orientation that one picture states holds for those after it. libav does not pass on every
/// keyframe's, so one without goes by the first of the video, whether it is reached by playing or by seeking.
void VideoDecoder::carry_orientation(AVFrame& frame) {
  const AVFrameSideData* own = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
  if (own != nullptr) display_matrix_.assign(own->data, own->data + own->size);
  if (!first_display_matrix_) first_display_matrix_ = display_matrix_;
  if (own != nullptr) return;
  if (is_keyframe(frame)) display_matrix_ = *first_display_matrix_;
  if (display_matrix_.empty()) return;
  std::ranges::copy(
      display_matrix_,
      allocated(av_frame_new_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX, display_matrix_.size()))->data);
}

std::int64_t VideoDecoder::byte_of(const AVFrame& frame) {
#ifdef AV_CODEC_FLAG_COPY_OPAQUE
  return reinterpret_cast<std::intptr_t>(frame.opaque) - 1;
#else
  return frame.pkt_pos;
#endif
}

/// Most of libav's decoders turn to the CPU by themselves where the card lacks a codec. That of AV1 cannot.
void VideoDecoder::send(const AVStream& stream, AVPacket* packet) {
#ifdef AV_CODEC_FLAG_COPY_OPAQUE
  if (packet != nullptr)
    packet->opaque = reinterpret_cast<void*>(packet->pos + 1);  // NOLINT(performance-no-int-to-ptr)
#endif

  // The file's clock may start again later, so the skipping ends here for good.
  if (packet == nullptr || packet->pts == AV_NOPTS_VALUE || packet->pts >= first_wanted_)
    first_wanted_ = AV_NOPTS_VALUE;
  codec_->skip_frame = first_wanted_ == AV_NOPTS_VALUE ? AVDISCARD_DEFAULT : AVDISCARD_NONREF;
  int status = avcodec_send_packet(codec_.get(), packet);
  if (status < 0 && gpu_untried_ && codec_->codec != avcodec_find_decoder(codec_->codec_id)) {
    open(stream, Decoder::cpu);
    status = avcodec_send_packet(codec_.get(), packet);
  }
  note(status);
}

void VideoDecoder::flush() {
  avcodec_flush_buffers(codec_.get());
  draining_ = damaged_ = false;
}

}  // namespace saccade::av
