#include "media/recording/video_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <saccade/errors.hpp>
#include <thread>

#include "media/converter.hpp"
#include "media/libav/log.hpp"

namespace saccade::av {
namespace {

const AVCodec& find_encoder(const std::string& name, const Muxer& muxer) {
  const AVCodec* codec = avcodec_find_encoder_by_name(name.c_str());
  if (codec == nullptr || codec->type != AVMEDIA_TYPE_VIDEO) {
    throw InputError(fmt::format("this FFmpeg has no video encoder '{}'; 'saccade info' lists some that it has", name));
  }
  if (avformat_query_codec(&muxer.format(), codec->id, FF_COMPLIANCE_UNOFFICIAL) == 0) {
    throw InputError(
        fmt::format("{} cannot hold what {} makes; try another of .mp4, .mov and .mkv", muxer.format().name, name));
  }
  return *codec;
}

AVPixelFormat nearest_to_i420(const AVCodec& codec) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
  const void* list = nullptr;
  avcodec_get_supported_config(nullptr, &codec, AV_CODEC_CONFIG_PIX_FORMAT, 0, &list, nullptr);
  const auto* formats = static_cast<const AVPixelFormat*>(list);
#else
  const AVPixelFormat* formats = codec.pix_fmts;
#endif
  if (formats == nullptr) return AV_PIX_FMT_YUV420P;
  return avcodec_find_best_pix_fmt_of_list(formats, AV_PIX_FMT_YUV420P, 0, nullptr);
}

/// Frames inside x264 are lost in a crash: about 25 for looking ahead, and one a thread. They must not span much
/// more than a second and a half.
std::string x264_delay_options(const SourceInfo& source) {
  const int affordable = static_cast<int>(source.fps * 1.6) - 25;
  if (source.live || affordable < 2) return "tune=zerolatency:thread_type=slice";
  const int useful = static_cast<int>(std::thread::hardware_concurrency()) * 3 / 2;
  return fmt::format("threads={}", affordable < useful ? affordable : 0);
}

}  // namespace

VideoWriter::VideoWriter(RecordOptions options, SourceInfo source)
    : options_(std::move(options)),
      source_(std::move(source)),
      muxer_(options_.path),
      matrix_(usual_matrix(source_.width, source_.height)) {
  if (!(source_.fps > 0)) source_.fps = 30;
  open_encoder();
  muxer_.create_file(options_.may_replace);
}

void VideoWriter::open_encoder() {
  const AVCodec& codec = find_encoder(options_.encoder, muxer_);
  encoder_ = make_codec(&codec);
  AVCodecContext& encoder = *encoder_;
  encoder.width = source_.width;
  encoder.height = source_.height;
  encoder.pix_fmt = nearest_to_i420(codec);
  encoder.sample_aspect_ratio = av_d2q(source_.pixel_aspect, 65535);
  encoder.colorspace = native(matrix_);
  encoder.color_range = range_ == ColourRange::full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  encoder.color_primaries = static_cast<AVColorPrimaries>(source_.colour_tags.primaries);
  encoder.color_trc = static_cast<AVColorTransferCharacteristic>(source_.colour_tags.transfer);
  // Every common rate, 24000/1001 too, has a whole number of these ticks a frame. MPEG-4 allows only 16 bits.
  encoder.time_base = {1, codec.id == AV_CODEC_ID_MPEG4 ? 60'000 : 120'000};
  encoder.framerate = av_d2q(source_.fps, 120'000);
  encoder.gop_size = std::max(1, static_cast<int>(std::lround(2 * source_.fps)));
  encoder.thread_count = 0;
  encoder.strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;  // lets MJPEG keep the limited range
  encoder.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;

  Options settings;
  if (options_.encoder == "libx264") {
    settings.add(default_x264_options);
    settings.add(x264_delay_options(source_));
  } else if (encoder.bit_rate != 0) {
    constexpr double bits_per_pixel = 0.3;  // in place of libav's 200 kbit/s for any size
    encoder.bit_rate = std::llround(bits_per_pixel * encoder.width * encoder.height * source_.fps);
  }
  settings.add(options_.encoder_options);
  std::ignore = take_logged_error();
  const int status = avcodec_open2(&encoder, &codec, settings.get());
  if (status < 0) {
    const std::string cause = take_logged_error();
    throw InputError(fmt::format("cannot start {}: {}", codec.name, cause.empty() ? error_text(status) : cause));
  }
  if (!settings.unused().empty()) throw InputError(fmt::format("{} has no option '{}'", codec.name, settings.unused()));
}

void VideoWriter::start(const Frame& first) {
  if (first.image.matrix != matrix_ || first.image.range != range_) {
    matrix_ = first.image.matrix;
    range_ = first.image.range;
    open_encoder();
  }
  start_s_ = first.time_s;
  stream_ = &muxer_.add_stream(*encoder_);
  try {
    if (source_.soundtrack) audio_ = add_audio_track(muxer_, *source_.soundtrack, start_s_);
  } catch (const Error& error) {
    options_.warn(fmt::format("the recording lacks the sound of '{}': {}", source_.name, error.what()));
  }
  muxer_.start();
}

RawFrame VideoWriter::for_encoder(const Frame& canvas) {
  RawFrame picture = make_frame();
  picture->width = encoder_->width;
  picture->height = encoder_->height;
  picture->format = encoder_->pix_fmt;
  picture->colorspace = encoder_->colorspace;
  picture->color_range = encoder_->color_range;
  picture->sample_aspect_ratio = encoder_->sample_aspect_ratio;
  const Pixels pixels = pixels_of(canvas.image);
  if (pixels.format == encoder_->pix_fmt && pixels.width == picture->width && pixels.height == picture->height) {
    std::ranges::copy(pixels.data, picture->data);
    std::ranges::copy(pixels.pitch, picture->linesize);
    picture->buf[0] = make_buffer(canvas.pixels, pixels.data[0], 0, AV_BUFFER_FLAG_READONLY).release();
  } else {
    check(av_frame_get_buffer(picture.get(), 0), "convert a picture");
    scaler_.convert(pixels, pixels_of(*picture));
  }
  return picture;
}

void VideoWriter::write(const Frame& canvas) {
  if (stream_ == nullptr) start(canvas);
  const RawFrame picture = for_encoder(canvas);
  // Matroska keeps milliseconds, and no two frames may share one.
  const std::int64_t ticks_per_s = encoder_->time_base.den;
  const std::int64_t earliest = last_pts_ < 0 ? 0 : last_pts_ + (muxer_.is_matroska() ? ticks_per_s / 1000 : 1);
  picture->pts = std::max<std::int64_t>(earliest, std::llround((canvas.time_s - start_s_) * ticks_per_s));
  last_step_ = last_pts_ < 0 ? std::llround(ticks_per_s / source_.fps) : picture->pts - last_pts_;
  last_pts_ = picture->pts;
  encode(picture.get());
}

void VideoWriter::encode(const AVFrame* picture) {
  encode_frame(*encoder_, picture, [&](AVPacket& packet) {
    if (audio_) audio_->write_until(static_cast<double>(packet.dts) * av_q2d(encoder_->time_base));
    packet.duration = last_step_;
    muxer_.write(packet, encoder_->time_base, *stream_);
  });
}

void VideoWriter::finish() {
  if (stream_ != nullptr) encode(nullptr);
  if (audio_) audio_->finish(static_cast<double>(last_pts_ + last_step_) * av_q2d(encoder_->time_base));
  muxer_.finish();
}

}  // namespace saccade::av
