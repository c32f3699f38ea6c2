#include "media/recording/video_writer.hpp"

extern "C" {
#include <libavutil/imgutils.h>
#include <libavutil/timecode.h>
}

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <saccade/errors.hpp>
#include <utility>

#include "media/converter.hpp"
#include "media/depth/tone_map.hpp"
#include "media/recording/encoder.hpp"

namespace saccade::av {
namespace {

void mark_fields(AVFrame& picture, Fields fields) {
  if (fields == Fields::none) return;
#ifdef AV_FRAME_FLAG_INTERLACED
  picture.flags |= AV_FRAME_FLAG_INTERLACED | (fields == Fields::top_first ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
#else
  picture.interlaced_frame = 1;
  picture.top_field_first = fields == Fields::top_first;
#endif
}

}  // namespace

VideoWriter::VideoWriter(RecordOptions options, SourceInfo source)
    : options_(std::move(options)),
      source_(std::move(source)),
      muxer_(options_.path),
      matrix_(usual_matrix(source_.width, source_.height)) {
  if (!(source_.fps > 0)) source_.fps = 30;
  if (options_.styling.effect.style == RecordStyle::cutout && muxer_.is("mov") &&
      options_.encoder == RecordOptions().encoder && options_.encoder_options.empty()) {
    options_.encoder = "prores_aw";  // Several times as fast as prores_ks.
  }
  const SourceInfo given = std::exchange(source_, as_encoded(options_, source_, muxer_));
  encoder_ = open_encoder(options_, source_, matrix_, range_, muxer_);
  format_ = encoder_->pix_fmt;
  if (muxer_.is_matroska() && source_.fps > 1000.5) {
    throw InputError(fmt::format(
        "Matroska counts in milliseconds, and cannot hold {:g} frames a second; record to .mp4 or .mov", source_.fps));
  }
  muxer_.create_file({.may_replace = options_.may_replace, .on_publish = options_.on_publish, .stop = options_.stop});
  if (is_hdr(given.colour_tags) && !is_hdr(source_.colour_tags)) {
    options_.warn(fmt::format("the recording is tone-mapped, because {} will not take 10 bits", options_.encoder));
  }
  if (given.fields != source_.fields) options_.warn("the recording is deinterlaced, because it cannot keep the fields");
}

bool VideoWriter::takes_alpha() const {
  return options_.styling.effect.style == RecordStyle::cutout &&
         (av_pix_fmt_desc_get(format_)->flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
}

void VideoWriter::start(const Picture& picture, const Frame& first) {
  if (picture.matrix != matrix_ || picture.range != range_) {
    matrix_ = picture.matrix;
    range_ = picture.range;
    encoder_ = open_encoder(options_, source_, matrix_, range_, muxer_);
  }
  start_s_ = first.time_s;
  stream_ = &muxer_.add_stream(*encoder_);
  label_video(first);
  const int tracks = source_.soundtrack && !options_.styling.mute ? track_count(*source_.soundtrack) : 0;
  for (int track = 0; track < (muxer_.is("flv") ? std::min(tracks, 1) : tracks); ++track) {
    try {
      std::unique_ptr<AudioTrack> audio =
          add_audio_track(muxer_, open_sound(*source_.soundtrack, track, first), options_.warn);
      if (audio) audio_.push_back(std::move(audio));
    } catch (const Error& error) {
      options_.warn(
          fmt::format("the recording lacks sound track {} of '{}': {}", track + 1, source_.name, error.what()));
    }
  }
  if (options_.styling.any_effect(is_cover)) muxer_.drop_titles();  // A title may say who is speaking.
  muxer_.start();
}

void VideoWriter::label_video(const Frame& first) {
  add_side_data(*stream_, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, source_.colour_tags.mastering_display);
  add_side_data(*stream_, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, source_.colour_tags.light_level);
  if (options_.styling.effect.style != RecordStyle::follow) {
    add_side_data(*stream_, AV_PKT_DATA_SPHERICAL, source_.projection.spherical);
    add_side_data(*stream_, AV_PKT_DATA_STEREO3D, source_.projection.stereo);
    if (muxer_.is("mov") && !(source_.projection.spherical.empty() && source_.projection.stereo.empty())) {
      options_.warn(
          "players will show the recording flat, since only .mp4 and .mkv can mark it as 360-degree or stereoscopic");
    }
  }
  constexpr double fastest_timecode_fps = 255;  // QuickTime has one byte for it.
  AVTimecode timecode{};
  if (source_.fps > fastest_timecode_fps ||
      av_timecode_init_from_string(&timecode, encoder_->framerate, source_.timecode.c_str(), nullptr) < 0)
    return;
  timecode.flags |= AV_TIMECODE_FLAG_24HOURSMAX;
  std::array<char, AV_TIMECODE_STR_SIZE> text{};
  av_dict_set(&stream_->metadata, "timecode",
              av_timecode_make_string(&timecode, text.data(), static_cast<int>(first.index)), 0);
}

/// A time that only a container's rounding has moved off the steady rate goes back onto it.
std::int64_t VideoWriter::ticks_at(double time_s) const {
  const AVRational interval = av_inv_q(encoder_->framerate);
  const std::int64_t frames = std::llround(time_s / av_q2d(interval));
  const double off_s = std::abs(time_s - static_cast<double>(frames) * av_q2d(interval));
  if (off_s <= 2 * time_tolerance_s) return av_rescale_q(frames, interval, encoder_->time_base);
  return std::llround(time_s * encoder_->time_base.den);
}

VideoWriter::Picture VideoWriter::converted(const YuvPicture& canvas, Scaler& scaler) const {
  RawFrame picture = make_frame();
  picture->width = source_.width;
  picture->height = source_.height;
  picture->format = format_;
  picture->colorspace = native(canvas.matrix);
  picture->color_range = canvas.range == ColourRange::full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  const Pixels pixels = pixels_of(canvas);
  if (canvas.alpha.empty() && pixels.format == format_ && pixels.width == picture->width &&
      pixels.height == picture->height) {
    std::ranges::copy(pixels.data, picture->data);
    std::ranges::copy(pixels.pitch, picture->linesize);
    picture->buf[0] = make_buffer(canvas.pixels, pixels.data[0], 0, AV_BUFFER_FLAG_READONLY).release();
  } else {
    constexpr int padding = 64;  // libav's vector code reads and writes past the ends of rows and planes.
    const int width = FFALIGN(picture->width, padding), height = FFALIGN(picture->height + 1, padding);
    const int size = check(av_image_get_buffer_size(format_, width, height, padding), "convert a picture");
    const std::shared_ptr<std::uint8_t> bytes = conversions_.buffer(size);
    av_image_fill_arrays(picture->data, picture->linesize, bytes.get(), format_, width, height, padding);
    picture->buf[0] = make_buffer(bytes, bytes.get(), size).release();
    scaler.convert(pixels, pixels_of(*picture));
  }
  return {std::move(picture), canvas.matrix, canvas.range};
}

void VideoWriter::write(const Picture& picture, const Frame& frame) {
  if (stream_ == nullptr) start(picture, frame);
  AVFrame& samples = *picture.samples;
  samples.sample_aspect_ratio = encoder_->sample_aspect_ratio;
  samples.color_primaries = encoder_->color_primaries;
  samples.color_trc = encoder_->color_trc;
  mark_fields(samples, source_.fields);
  // Matroska and FLV keep milliseconds, and no two frames may share one.
  const std::int64_t ticks_per_s = encoder_->time_base.den;
  const std::int64_t earliest =
      last_pts_ < 0 ? 0 : last_pts_ + (muxer_.is_matroska() || muxer_.is_stream() ? ticks_per_s / 1000 : 1);
  samples.pts = std::max<std::int64_t>(earliest, ticks_at(frame.time_s - start_s_));
  last_step_ = last_pts_ < 0 ? std::llround(ticks_per_s / source_.fps) : samples.pts - last_pts_;
  last_pts_ = samples.pts;
  ++pictures_;
  encode(&samples);
}

void VideoWriter::encode(const AVFrame* picture) {
  encode_frame(*encoder_, picture, [&](AVPacket& packet) {
    // So few are not reordered, and x265 gives them arbitrary decoding times.
    if (picture == nullptr && pictures_ <= 2) packet.dts = packet.pts;
    for (const auto& audio : audio_) audio->write_until(static_cast<double>(packet.dts) * av_q2d(encoder_->time_base));
    packet.duration = last_step_;
    muxer_.write(packet, encoder_->time_base, *stream_);
  });
}

void VideoWriter::finish() {
  if (stream_ != nullptr) encode(nullptr);
  for (const auto& audio : audio_)
    audio->finish(static_cast<double>(last_pts_ + last_step_) * av_q2d(encoder_->time_base));
  if (!muxer_.finish())
    options_.warn(
        "the recording stays in fragments, which some editors cannot read, for want of room for a second copy");
}

}  // namespace saccade::av
