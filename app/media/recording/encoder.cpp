#include "media/recording/encoder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <saccade/errors.hpp>
#include <thread>

#include "core/cpu/cores.hpp"
#include "media/converter.hpp"
#include "media/depth/tone_map.hpp"
#include "media/libav/log.hpp"

namespace saccade::av {
namespace {

const AVCodec& find_encoder(const std::string& name, const Muxer& muxer) {
  const AVCodec* codec = avcodec_find_encoder_by_name(name.c_str());
  if (codec == nullptr || codec->type != AVMEDIA_TYPE_VIDEO) {
    throw InputError(fmt::format("this FFmpeg has no video encoder '{}'; 'saccade info' lists some that it has", name));
  }
  // MPEG-TS does not say what it holds, and would send any other as data that nothing plays.
  constexpr std::array in_streams{AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_MPEG4};
  if (muxer.is_stream() && (std::ranges::count(in_streams, codec->id) == 0 ||
                            avformat_query_codec(&muxer.format(), codec->id, FF_COMPLIANCE_UNOFFICIAL) == 0)) {
    throw InputError(fmt::format("this stream cannot carry what {} makes; try an encoder of H.264", name));
  }
  if (avformat_query_codec(&muxer.format(), codec->id, FF_COMPLIANCE_UNOFFICIAL) == 0) {
    throw InputError(
        fmt::format("{} cannot hold what {} makes; try another of .mp4, .mov and .mkv", muxer.format().name, name));
  }
  return *codec;
}

AVPixelFormat nearest_to(AVPixelFormat wanted, const AVCodec& codec) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
  const void* list = nullptr;
  avcodec_get_supported_config(nullptr, &codec, AV_CODEC_CONFIG_PIX_FORMAT, 0, &list, nullptr);
  const auto* formats = static_cast<const AVPixelFormat*>(list);
#else
  const AVPixelFormat* formats = codec.pix_fmts;
#endif
  if (formats == nullptr) return wanted;
  return avcodec_find_best_pix_fmt_of_list(formats, wanted, 1, nullptr);
}

/// Frames inside x264 are lost in a crash: about 25 for looking ahead, and one a thread. They must not span much
/// more than a second and a half.
std::string x264_delay_options(const SourceInfo& source) {
  const int affordable = static_cast<int>(source.fps * 1.6) - 25;
  if (source.live || affordable < 2) return "tune=zerolatency:thread_type=slice";
  const int useful = cpu::usable_cores() * 3 / 2;
  return fmt::format("threads={}", affordable < useful ? affordable : 0);
}

/// A receiver may join at any time, and its network takes only so much at once.
void suit_live_stream(AVCodecContext& encoder, const std::string& name, double fps, Options& settings) {
  constexpr double most_bits_per_pixel = 0.1, least_bits_per_s = 2e6, most_bits_per_s = 1e9;
  encoder.gop_size = std::max(1, static_cast<int>(std::lround(fps)));
  encoder.max_b_frames = 0;
  encoder.rc_max_rate = std::llround(
      std::clamp(most_bits_per_pixel * encoder.width * encoder.height * fps, least_bits_per_s, most_bits_per_s));
  encoder.rc_buffer_size = static_cast<int>(encoder.rc_max_rate / 2);
  encoder.bit_rate = std::min(encoder.bit_rate, encoder.rc_max_rate);
  if (name == "libx265") settings.add("tune=zerolatency");
  if (name.ends_with("_nvenc")) settings.add("zerolatency=1:delay=0");
}

/// The others take the flags without a word, and write progressive video.
bool keeps_fields(const RecordOptions& options, const SourceInfo& pictures) {
  constexpr std::array encoders{"libx264", "mpeg4", "prores_ks", "ffv1"};
  if (options.encoder_options.find("profile=baseline") != std::string::npos) return false;
  // A crop that pans would mix the fields up. Each field needs whole rows of chroma.
  return std::ranges::count(encoders, options.encoder) > 0 && options.styling.kind() != StyleKind::framing &&
         pictures.fields != Fields::columns && pictures.height % 4 == 0;
}

}  // namespace

Codec open_encoder(const RecordOptions& options, const SourceInfo& pictures, ColourMatrix matrix, ColourRange range,
                   const Muxer& muxer) {
  const AVCodec& codec = find_encoder(options.encoder, muxer);
  Codec opened = make_codec(&codec);
  AVCodecContext& encoder = *opened;
  encoder.width = pictures.width;
  encoder.height = pictures.height;
  const bool deep = pictures.is_deep;
  encoder.pix_fmt = options.styling.effect.style == RecordStyle::cutout
                        ? nearest_to(deep ? AV_PIX_FMT_YUVA420P10 : AV_PIX_FMT_YUVA420P, codec)
                        : nearest_to(deep ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P, codec);
  if (deep && av_pix_fmt_desc_get(encoder.pix_fmt)->comp[0].depth < 10) {
    throw InputError(fmt::format("{} does not take 10 bits", codec.name));
  }
  encoder.sample_aspect_ratio = av_d2q(pictures.pixel_aspect, 65535);
  encoder.colorspace = native(matrix);
  encoder.color_range = range == ColourRange::full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  encoder.color_primaries = static_cast<AVColorPrimaries>(pictures.colour_tags.primaries);
  encoder.color_trc = static_cast<AVColorTransferCharacteristic>(pictures.colour_tags.transfer);
  // A frame has a whole number of ticks, or else readers take the rate for that of the clock. MPEG-4 allows 16 bits.
  const int most_ticks = codec.id == AV_CODEC_ID_MPEG4 ? 60'000 : 120'000;
  encoder.framerate = av_d2q(pictures.fps, most_ticks);
  encoder.time_base = {1, most_ticks - most_ticks % std::max(encoder.framerate.num, 1)};
  encoder.gop_size = std::max(1, static_cast<int>(std::lround(2 * pictures.fps)));
  encoder.thread_count = 0;
  encoder.strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;  // lets MJPEG keep the limited range
  if ((muxer.format().flags & AVFMT_GLOBALHEADER) != 0) encoder.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  if (pictures.fields != Fields::none) {
    encoder.flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
    encoder.field_order = pictures.fields == Fields::top_first ? AV_FIELD_TT : AV_FIELD_BB;
  }

  Options settings;
  if (options.encoder == "libx264") {
    settings.add(default_x264_options);
    settings.add(x264_delay_options(pictures));
  } else if (encoder.bit_rate != 0) {
    constexpr double bits_per_pixel = 0.3;  // in place of libav's 200 kbit/s for any size
    encoder.bit_rate = std::llround(bits_per_pixel * encoder.width * encoder.height * pictures.fps);
  }
  if (options.encoder == "libx265") settings.add("x265-params=log-level=error");  // it prints by itself
  if (muxer.is_stream() && pictures.live) suit_live_stream(encoder, options.encoder, pictures.fps, settings);
  settings.add(options.encoder_options);
  std::ignore = take_logged_error();
  const int status = avcodec_open2(&encoder, &codec, settings.get());
  if (status < 0) {
    const std::string cause = take_logged_error();
    throw InputError(fmt::format("cannot start {}: {}", codec.name, cause.empty() ? error_text(status) : cause));
  }
  if (!settings.unused().empty()) throw InputError(fmt::format("{} has no option '{}'", codec.name, settings.unused()));
  return opened;
}

SourceInfo as_encoded(const RecordOptions& options, const SourceInfo& pictures, const Muxer& muxer) {
  const auto can_open = [&](const SourceInfo& choice) {
    try {
      return open_encoder(options, choice, ColourMatrix::bt709, ColourRange::limited, muxer) != nullptr;
    } catch (const InputError&) {
      return false;
    }
  };
  SourceInfo progressive = pictures;
  progressive.fields = Fields::none;
  // Few players take H.264 of 10 bits, so that is left to HDR, which cannot do without, and to those who ask for it.
  const bool is_hdr_source = is_hdr(pictures.colour_tags);
  const bool wants_depth =
      options.encoder != "libx264" || options.encoder_options.find("profile=high10") != std::string::npos;
  progressive.is_deep = is_hdr_source || (pictures.is_deep && wants_depth);
  if (progressive.is_deep && !can_open(progressive)) {
    progressive.is_deep = false;
    if (is_hdr_source) progressive.colour_tags = {AVCOL_PRI_BT709, AVCOL_TRC_BT709};
  }
  SourceInfo interlaced = progressive;
  interlaced.fields = pictures.fields;
  return pictures.fields != Fields::none && keeps_fields(options, pictures) && can_open(interlaced) ? interlaced
                                                                                                    : progressive;
}

}  // namespace saccade::av
