#include "media/live/camera_feed.hpp"

#include <fmt/format.h>

#include <saccade/errors.hpp>
#include <utility>

#include "core/image_layout.hpp"
#include "media/converter.hpp"

namespace saccade {
namespace {

class CameraFeed final : public Feed {
 public:
  CameraFeed(const std::string& name, Connect connect, const SourceOptions& options)
      : connect_(std::move(connect)), capture_(connect_()), warn_(options.warn), pool_(host_storage(options)) {
    const std::optional<Image> first = capture_->read();
    if (!first) throw InputError("it sends no picture");
    check_image_size(first->width, first->height);
    shape_ = *first;
    const CameraMode mode = capture_->mode();
    info_ = {.name = name, .format = mode.format, .width = shape_.width, .height = shape_.height};
    info_.fps = mode.fps > 0 ? mode.fps : 30;
    first_ = frame_of(*first);
  }

  SourceInfo info() const override { return info_; }

  std::optional<Frame> read(const std::stop_token& /*stop*/) override {
    if (first_) return std::exchange(first_, std::nullopt);
    const std::optional<Image> picture = capture_ ? capture_->read() : std::nullopt;
    if (picture) return frame_of(*picture);
    capture_.reset();  // while its device is open, a camera that is plugged in again gets another number
    return std::nullopt;
  }

  void reconnect(const std::stop_token& /*stop*/) override { capture_ = connect_(); }

 private:
  Frame frame_of(const Image& picture) {
    Frame frame{picture, 0, wall_time_s(), {}};
    if (picture.width != shape_.width || picture.height != shape_.height) {
      if (!std::exchange(warned_of_size_, true)) warn_(size_change_warning(info_.name, picture.width, picture.height));
      frame = converter_.convert(frame, shape_);
    }
    return pool_.copy(frame);
  }

  Connect connect_;
  std::unique_ptr<Capture> capture_;
  Warn warn_;
  SourceInfo info_;
  Image shape_;
  FramePool pool_;
  Converter converter_;
  bool warned_of_size_ = false;
  std::optional<Frame> first_;
};

/// A link is followed each time, since it may have come to lead to another number.
std::unique_ptr<Capture> start_camera(const std::string& name, const CameraMode& wish, const Warn& warn) {
  const std::optional<int> number = camera_number(name);
  if (!number) throw InputError("it no longer leads to a camera");
  const CameraMode mode = choose_mode(usable_camera(*number, wish).modes, wish);
  if (std::unique_ptr<Capture> capture = open_capture(*number, mode, warn)) return capture;
  throw InputError("it did not start; try another --camera-size, or plug it in again");
}

}  // namespace

std::unique_ptr<Feed> make_camera_feed(const std::string& name, Connect connect, const SourceOptions& options) {
  return std::make_unique<CameraFeed>(name, std::move(connect), options);
}

std::unique_ptr<Source> open_camera(const std::string& name, const SourceOptions& options) {
  const CameraMode wish{"", options.camera_width, options.camera_height, options.fps};
  const std::string title = fmt::format("camera:{}", camera_number(name).value());
  const auto connect = [name, wish, warn = options.warn] { return start_camera(name, wish, warn); };
  return make_live_source(make_camera_feed(title, connect, options), options.warn);
}

}  // namespace saccade
