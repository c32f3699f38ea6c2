#pragma once

#include <chrono>
#include <optional>
#include <stop_token>

#include "media/libav/libav.hpp"

// What reading from a server needs beyond reading a file.
namespace saccade::av {

/// Ends libav's waits for a server when they take too long or are no longer wanted.
class Watchdog {
 public:
  using Clock = std::chrono::steady_clock;

  Clock::duration patience = std::chrono::seconds(30);    ///< For each call.
  Clock::time_point deadline = Clock::time_point::max();  ///< For all of them.
  std::stop_token stop;

  [[nodiscard]] AVIOInterruptCB callback() { return {is_over, this}; }

  /// Watches one call. Outside these it lets libav be, so that a camera is told when the connection closes.
  template <class Call>
  auto watch(Call call) {
    call_ends_ = Clock::now() + patience;
    const auto result = call();
    call_ends_.reset();
    return result;
  }

 private:
  static int is_over(void* watchdog);

  std::optional<Clock::time_point> call_ends_;
};

/// The options with which to open a URL.
[[nodiscard]] std::string network_options(const std::string& url);

/// Why a URL did not open, without any part of its password.
[[nodiscard]] std::string network_fault(const std::string& url, int status);

/// HLS or DASH, which come in segments of several seconds.
[[nodiscard]] bool is_playlist(const AVFormatContext& container);

[[nodiscard]] bool is_mp4(const AVFormatContext& container);

/// Whether it is bare pictures one after another, for which libav invents a clock.
[[nodiscard]] bool lacks_clock(const AVFormatContext& container);

/// Whether a server offers a video of fixed length, rather than a live stream.
[[nodiscard]] bool has_end(const AVFormatContext& container, const AVStream& video);

}  // namespace saccade::av
