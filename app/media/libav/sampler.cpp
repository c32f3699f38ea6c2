#include "media/libav/sampler.hpp"

#include <cmath>

namespace saccade::av {

Sampler::Sampler(const std::string& url)
    : demuxer_(url, Demuxer::Content::video), decoder_(demuxer_.stream(), {.threads = 1}) {}

RawFrame Sampler::near(double share) {
  AVFormatContext& container = demuxer_.container();
  if (container.duration > 0) {
    const double start = container.start_time != AV_NOPTS_VALUE ? static_cast<double>(container.start_time) : 0;
    const std::int64_t time = std::llround(start + share * static_cast<double>(container.duration));
    if (av_seek_frame(&container, -1, time, AVSEEK_FLAG_BACKWARD) >= 0) decoder_.flush();
  }
  return decoder_.next(demuxer_);
}

}  // namespace saccade::av
