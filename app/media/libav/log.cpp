#include "media/libav/log.hpp"

#include <array>
#include <cstdio>
#include <mutex>
#include <utility>

#include "media/libav/video_decoder.hpp"

namespace saccade::av {
namespace {

/// libav's log callback takes no context of ours.
std::array<char, 256>& logged_error() {
  thread_local std::array<char, 256> text{};
  return text;
}

thread_local bool lost_segment = false;

bool tells_of_lost_segment(std::string_view format) {
  return format.starts_with("Failed to open segment") || format.starts_with("Failed to open fragment") ||
         format.starts_with("Stream ends prematurely");
}

}  // namespace

void capture_log() {
  static std::once_flag once;
  std::call_once(once, [] {
    av_log_set_callback([](void* object, int level, const char* format, va_list arguments) {
      VideoDecoder::overhear(object, format);
      lost_segment = lost_segment || tells_of_lost_segment(format);
      // A server's refusal, such as 401 or 404, is logged as a mere warning.
      if (level > AV_LOG_ERROR && !std::string_view(format).starts_with("HTTP error")) return;
      std::vsnprintf(logged_error().data(), logged_error().size(), format, arguments);
    });
  });
}

std::string take_logged_error() {
  const std::string text = std::exchange(logged_error(), {}).data();
  return text.substr(0, text.find('\n'));
}

bool take_lost_segment() { return std::exchange(lost_segment, false); }

}  // namespace saccade::av
