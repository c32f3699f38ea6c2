#include "media/live/live_source.hpp"

#include <fmt/format.h>

#include <atomic>
#include <condition_variable>
#include <saccade/errors.hpp>
#include <thread>

#include "common/channel.hpp"
#include "common/plugin.hpp"
#include "core/image_layout.hpp"
#include "media/converter.hpp"
#include "media/libav/log.hpp"
#include "media/video_file.hpp"

namespace saccade {
namespace {

class LiveSource final : public Source {
 public:
  LiveSource(const std::string& name, std::unique_ptr<Capture> capture, Connect reconnect, const SourceOptions& options)
      : reconnect_(std::move(reconnect)), warn_(options.warn), pool_(host_storage(options)) {
    const std::optional<Image> first = capture->read();
    if (!first) throw InputError("it sends no picture");
    check_image_size(first->width, first->height);
    shape_ = *first;
    const CameraMode mode = capture->mode();
    info_ = {.name = name, .format = mode.format, .width = shape_.width, .height = shape_.height};
    if (info_.format.empty()) info_.format = "video";  // OpenCV cannot name the codec of a transport stream
    info_.fps = mode.fps > 0 ? mode.fps : 30;
    info_.pixel_aspect = capture->pixel_aspect();
    info_.live = true;
    deliver(*first);
    thread_ = std::jthread([this, capture = std::move(capture)](const std::stop_token& stop) mutable {
      try {
        run(std::move(capture), stop);
      } catch (...) {
        failure_ = std::current_exception();
        newest_.close();
      }
    });
  }

  SourceInfo info() const override { return info_; }

  bool wait(std::chrono::milliseconds timeout) override { return newest_.wait(timeout); }

  std::optional<Frame> read() override {
    std::optional<Frame> frame = newest_.pop();
    if (!frame) std::rethrow_exception(failure_);
    latency_s_ = now_s() - frame->time_s;
    if (next_ == 0) {
      origin_s_ = frame->time_s;
      dropped_before_start_ = newest_.dropped();
    }
    frame->time_s -= origin_s_;
    frame->index = next_++;
    return frame;
  }

  void seek(std::int64_t /*index*/) override {
    throw InputError(fmt::format("'{}' is live, and cannot seek", info_.name));
  }

  LiveStatus live_status() const override {
    const bool overdue = now_s() - captured_s_ > std::max(1.0, 4 / info_.fps);
    const std::int64_t uncounted = dropped_before_start_;
    return {reconnecting_ || overdue, uncounted < 0 ? 0 : newest_.dropped() - uncounted, latency_s_};
  }

 private:
  static double now_s() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
  }

  void run(std::unique_ptr<Capture> capture, const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      if (const std::optional<Image> picture = capture ? capture->read() : std::nullopt) {
        if (reconnecting_.exchange(false)) warn_(fmt::format("'{}' is back", info_.name));
        deliver(*picture);
      } else if (!stop.stop_requested()) {
        if (!reconnecting_.exchange(true)) warn_(fmt::format("'{}' has stopped; reconnecting", info_.name));
        capture.reset();
        capture = connect_after_pause(stop);
      }
    }
  }

  std::unique_ptr<Capture> connect_after_pause(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds(300), [] { return false; });
    try {
      return stop.stop_requested() ? nullptr : reconnect_();
    } catch (const InputError&) {
      return nullptr;
    }
  }

  void deliver(const Image& picture) {
    Frame frame{picture, 0, now_s(), {}};
    captured_s_ = frame.time_s;
    if (picture.width != shape_.width || picture.height != shape_.height) {
      if (!std::exchange(warned_of_size_, true)) warn_(size_change_warning(info_.name, picture.width, picture.height));
      frame = converter_.convert(frame, shape_);
    }
    newest_.push(pool_.copy(frame));
  }

  Connect reconnect_;
  Warn warn_;
  SourceInfo info_;
  Image shape_;
  FramePool pool_;
  Converter converter_;
  bool warned_of_size_ = false;
  Channel<Frame> newest_{1, WhenFull::drop_oldest};
  std::exception_ptr failure_;
  std::int64_t next_ = 0;
  double origin_s_ = 0;
  std::atomic<std::int64_t> dropped_before_start_ = -1;  ///< Negative until the first read.
  std::atomic<double> captured_s_ = 0;
  std::atomic<double> latency_s_ = 0;
  std::atomic<bool> reconnecting_ = false;
  std::jthread thread_;
};

/// libav then takes a part of the password for the host, and names that in its errors.
bool password_breaks_url(const std::string& url) {
  const std::size_t start = url.find("://") + 3;
  const std::size_t at = url.rfind('@');
  return at != std::string::npos && url.find(':', start) < at && url.find_first_of("/?#", start) < at;
}

std::unique_ptr<Capture> connect(const CaptureRequest& request) {
  const auto open = reinterpret_cast<decltype(&saccade_open_capture)>(plugin_symbol("capture", "saccade_open_capture"));
  av::capture_log();
  std::ignore = av::take_logged_error();
  if (std::unique_ptr<Capture> capture{open(request)}) return capture;
  if (request.url.empty()) throw InputError("it did not start; try another --camera-size, or plug it in again");
  if (password_breaks_url(request.url)) {
    throw InputError("no video came from that address; in a password, write / as %2F, ? as %3F and # as %23");
  }
  const std::string cause = av::take_logged_error();
  throw InputError(cause.empty() ? "no video came from that address" : cause);
}

}  // namespace

std::unique_ptr<Source> make_live_source(const std::string& name, std::unique_ptr<Capture> first, Connect reconnect,
                                         const SourceOptions& options) {
  return std::make_unique<LiveSource>(name, std::move(first), std::move(reconnect), options);
}

std::unique_ptr<Source> open_camera(int number, const SourceOptions& options) {
  const CameraMode wish{"", options.camera_width, options.camera_height, options.fps};
  const Connect again = [=] { return connect({"", number, choose_mode(usable_camera(number).modes, wish)}); };
  return make_live_source(fmt::format("camera:{}", number), again(), again, options);
}

std::unique_ptr<Source> open_stream(const std::string& url, const SourceOptions& options) {
  const Connect again = [=] { return connect({url, 0, {}}); };
  std::unique_ptr<Capture> first = again();
  if (first->has_end()) {
    first.reset();
    if (std::unique_ptr<Source> video = open_remote_video(url, options)) return video;
    first = again();
  }
  return make_live_source(without_password(url), std::move(first), again, options);
}

}  // namespace saccade
