#include "media/cameras.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <optional>
#include <saccade/errors.hpp>
#include <saccade/image.hpp>
#include <set>
#include <tuple>
#include <utility>

#include "io/text.hpp"

namespace saccade {
namespace {

constexpr const char* no_such_camera = "there is no such camera; 'saccade info' lists those that are plugged in";

/// Where a chain of links ends, even if nothing is there.
std::string link_target(const std::string& name) {
  namespace fs = std::filesystem;
  constexpr int longest_chain = 40;
  std::error_code unknown;
  fs::path path = fs::absolute(name, unknown);
  for (int link = 0; link < longest_chain; ++link) {
    path = fs::weakly_canonical(path.parent_path(), unknown) / path.filename();
    if (!fs::is_symlink(path, unknown)) break;
    path = path.parent_path() / fs::read_symlink(path, unknown);
  }
  return path;
}

class Device {
 public:
  explicit Device(int number)
      : path_(fmt::format("/dev/video{}", number)),
        descriptor_(open(path_.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC)),
        open_error_(descriptor_ < 0 ? errno : 0) {}
  ~Device() {
    if (descriptor_ >= 0) close(descriptor_);
  }
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  [[nodiscard]] bool exists() const { return open_error_ != ENOENT && open_error_ != ENODEV && open_error_ != ENXIO; }
  [[nodiscard]] int open_error() const { return open_error_; }

  /// Sets errno on failure.
  template <class Request>
  bool ask(unsigned long code, Request& request) const {
    return ioctl(descriptor_, code, &request) == 0;
  }

  [[nodiscard]] std::string advice(int error) const {
    if (error == EBUSY) {
      return fmt::format("another program is using it; close that one ('fuser -v {}' names it)", path_);
    }
    if (error == EACCES || error == EPERM) {
      return fmt::format("you may not use {}; run 'sudo usermod -aG video $USER' and log in again", path_);
    }
    return fmt::format("{}: {}", path_, std::strerror(error));
  }

 private:
  std::string path_;
  int descriptor_;
  int open_error_;
};

double best_rate(const Device& device, std::uint32_t format, std::uint32_t width, std::uint32_t height) {
  v4l2_frmivalenum interval{};
  interval.pixel_format = format;
  interval.width = width;
  interval.height = height;
  double best = 0;
  for (; device.ask(VIDIOC_ENUM_FRAMEINTERVALS, interval); ++interval.index) {
    const v4l2_fract period = interval.type == V4L2_FRMIVAL_TYPE_DISCRETE ? interval.discrete : interval.stepwise.min;
    if (period.numerator > 0) best = std::max(best, static_cast<double>(period.denominator) / period.numerator);
  }
  return best;
}

using PictureSize = std::pair<int, int>;

/// The largest of a range's sides that is no more than `wanted`, or else its smallest.
int side_within(std::uint32_t wanted, std::uint32_t least, std::uint32_t most, std::uint32_t step) {
  const std::uint32_t side = std::max(std::min(wanted, most), least);
  return static_cast<int>(side - (side - least) % std::max(step, 1U));
}

/// A range stands for the usual sizes, its largest and the wished one, each as near as it allows.
std::set<PictureSize> sizes_in(const v4l2_frmsizeenum& entry, const CameraMode& wish) {
  if (entry.type == V4L2_FRMSIZE_TYPE_DISCRETE) return {PictureSize(entry.discrete.width, entry.discrete.height)};
  std::vector<PictureSize> wanted{{640, 480}, {1280, 720}, {1920, 1080}, {max_image_side, max_image_side}};
  if (wish.width > 0) wanted.emplace_back(wish.width, wish.height);
  const v4l2_frmsize_stepwise& range = entry.stepwise;
  std::set<PictureSize> sizes;
  for (const auto& [width, height] : wanted) {
    sizes.emplace(side_within(width, range.min_width, range.max_width, range.step_width),
                  side_within(height, range.min_height, range.max_height, range.step_height));
  }
  return sizes;
}

std::vector<CameraMode> modes_of(const Device& device, v4l2_buf_type type, const CameraMode& wish) {
  std::vector<CameraMode> modes;
  v4l2_fmtdesc format{};
  for (format.type = type; device.ask(VIDIOC_ENUM_FMT, format); ++format.index) {
    v4l2_frmsizeenum size{};
    for (size.pixel_format = format.pixelformat; device.ask(VIDIOC_ENUM_FRAMESIZES, size); ++size.index) {
      for (const auto& [width, height] : sizes_in(size, wish)) {
        modes.push_back(
            {four_letters(format.pixelformat), width, height, best_rate(device, format.pixelformat, width, height)});
      }
    }
  }
  return modes;
}

/// Empty for the nodes that carry metadata or take output.
std::optional<Camera> describe(const Device& device, int number, const CameraMode& wish = {}) {
  Camera camera{number, "camera", {}, {}};
  if (device.open_error() != 0) {
    std::ifstream name(fmt::format("/sys/class/video4linux/video{}/name", number));
    std::getline(name, camera.name);
    camera.fault = device.advice(device.open_error());
    return camera;
  }
  v4l2_capability about{};
  if (!device.ask(VIDIOC_QUERYCAP, about)) return std::nullopt;
  const std::uint32_t can = (about.capabilities & V4L2_CAP_DEVICE_CAPS) != 0 ? about.device_caps : about.capabilities;
  if ((can & (V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_VIDEO_CAPTURE_MPLANE)) == 0) return std::nullopt;
  const auto type =
      (can & V4L2_CAP_VIDEO_CAPTURE) != 0 ? V4L2_BUF_TYPE_VIDEO_CAPTURE : V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE;
  camera.name.assign(std::begin(about.card), std::ranges::find(about.card, 0));
  camera.modes = modes_of(device, type, wish);
  // Asking for no buffers changes nothing, but is refused while someone else has some.
  v4l2_requestbuffers none{};
  none.type = type;
  none.memory = V4L2_MEMORY_MMAP;
  if (!device.ask(VIDIOC_REQBUFS, none) && errno == EBUSY) camera.fault = device.advice(EBUSY);
  return camera;
}

bool is_usual_format(const std::string& format) {
  constexpr std::array formats{"MJPG", "JPEG", "YUYV", "UYVY", "NV12", "NV21", "YU12", "YV12", "BGR3", "RGB3", "GREY"};
  return std::ranges::count(formats, format) > 0;
}

}  // namespace

std::vector<Camera> list_cameras() {
  constexpr int device_numbers = 64;
  std::vector<Camera> cameras;
  for (int number = 0; number < device_numbers; ++number) {
    const Device device(number);
    if (auto camera = device.exists() ? describe(device, number) : std::nullopt) cameras.push_back(std::move(*camera));
  }
  return cameras;
}

std::optional<int> camera_number(const std::string& name) {
  const std::string device = name.starts_with("camera:") ? name : link_target(name);
  for (const std::string_view prefix : {"camera:", "/dev/video"}) {
    if (!device.starts_with(prefix)) continue;
    const std::optional<int> camera = number<int>(std::string_view(device).substr(prefix.size()));
    if (camera >= 0) return camera;
    throw InputError("a camera is camera:N, with a number that 'saccade info' lists");
  }
  // These links go when their camera is unplugged.
  if (device.starts_with("/dev/v4l/")) throw InputError(no_such_camera);
  return std::nullopt;
}

Camera usable_camera(int number, const CameraMode& wish) {
  const Device device(number);
  if (!device.exists()) throw InputError(no_such_camera);
  const std::optional<Camera> camera = describe(device, number, wish);
  if (!camera) throw InputError("that device captures no video; 'saccade info' lists those that do");
  if (!camera->fault.empty()) throw InputError(camera->fault);
  return *camera;
}

CameraMode choose_mode(const std::vector<CameraMode>& modes, const CameraMode& wish) {
  const auto merit = [&](const CameraMode& mode) {
    const double rate = std::round(mode.fps);
    const double enough_rate = std::min(rate, wish.fps > 0 ? std::round(wish.fps) : 30);
    const int area = mode.width * mode.height;
    const int miss = wish.width > 0 ? std::abs(mode.width - wish.width) + std::abs(mode.height - wish.height) : 0;
    const bool compressed = mode.format == "MJPG" || mode.format == "JPEG";
    return std::tuple(is_usual_format(mode.format), -miss, enough_rate, area <= 1920 * 1080 ? area : -area,
                      wish.fps > 0 ? 0 : rate, !compressed, mode.format != "GREY");
  };
  const auto best = std::ranges::max_element(modes, {}, merit);
  if (best == modes.end() || !is_usual_format(best->format)) return wish;
  CameraMode mode = *best;
  if (wish.fps > 0) mode.fps = wish.fps;
  // The driver picks the nearest size that it has, which for some is any size.
  if (wish.width > 0) std::tie(mode.width, mode.height) = std::pair(wish.width, wish.height);
  return mode;
}

}  // namespace saccade
