#include "media/codecs.hpp"

#include "media/libav/nvdec.hpp"

namespace saccade {

Codecs available_codecs() {
  Codecs codecs;
  codecs.ffmpeg_version = av_version_info();
  void* cursor = nullptr;
  while (const AVCodec* codec = av_codec_iterate(&cursor)) {
    if (codec->type == AVMEDIA_TYPE_VIDEO && av_codec_is_decoder(codec) != 0) ++codecs.decoder_count;
  }
  for (const AVCodecID id : {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_AV1, AV_CODEC_ID_VP9, AV_CODEC_ID_VP8,
                             AV_CODEC_ID_MPEG4, AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_MJPEG, AV_CODEC_ID_PRORES}) {
    if (avcodec_find_decoder(id) != nullptr) codecs.decoders.emplace_back(avcodec_get_name(id));
    if (av::find_nvdec_decoder(id) != nullptr) codecs.nvdec.emplace_back(avcodec_get_name(id));
  }
  for (const char* name : {"libx264", "libopenh264", "libx265", "h264_nvenc", "hevc_nvenc", "libvpx-vp9", "libsvtav1",
                           "mpeg4", "mjpeg", "prores_ks", "ffv1"}) {
    if (avcodec_find_encoder_by_name(name) != nullptr) codecs.encoders.emplace_back(name);
  }
  return codecs;
}

}  // namespace saccade
