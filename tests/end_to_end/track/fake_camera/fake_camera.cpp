// Preloaded into a program, this makes /dev/video0 a webcam and hides all other video devices. The folder that
// FAKE_CAMERA names holds its pictures, as YUYV-320 or MJPG-640, and a file named "unplugged", "busy" or "forbidden"
// there has that effect. With one named "stepwise" or "continuous" it takes a range of sizes. One named "format"
// gives a code and a pitch that take the place of YUYV's. With one named "torn", two pictures in three are cut short.
// The device is a timer, so that poll() on it works unaided.
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>
#include <string_view>

namespace {

constexpr std::array<std::uint32_t, 2> widths{320, 640};
constexpr std::uint32_t buffer_count = 4;
constexpr std::uint32_t buffer_bytes = 1 << 20;

template <class Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

std::string in_folder(const std::string& name) { return std::getenv("FAKE_CAMERA") + ('/' + name); }
bool is(const char* condition) { return access(in_folder(condition).c_str(), F_OK) == 0; }

int fail(int error) {
  errno = error;
  return -1;
}

struct RawFormat {
  std::uint32_t code = V4L2_PIX_FMT_YUYV;
  std::uint32_t pitch = 0;
};

RawFormat raw_format() {
  RawFormat raw;
  std::ifstream(in_folder("format")).read(reinterpret_cast<char*>(&raw.code), sizeof raw.code) >> raw.pitch;
  return raw;
}

bool has_range() { return is("stepwise") || is("continuous"); }

/// Like most cameras, it is slow to send large pictures uncompressed, and to read out all of its sensor.
std::uint32_t rate_of(std::uint32_t format, std::uint32_t width) {
  if (format == V4L2_PIX_FMT_YUYV && width >= widths.back()) return 10;
  return width > 1920 ? 15 : 30;
}

struct Camera {
  std::atomic<int> timer = -1;
  std::uint32_t format = V4L2_PIX_FMT_YUYV;
  std::uint32_t width = widths[0];
  std::uint32_t height = width * 3 / 4;
  std::array<char*, buffer_count> buffers{};
  std::uint32_t frames_sent = 0;

  int open() {
    if (is("unplugged")) return fail(ENOENT);
    if (is("forbidden")) return fail(EACCES);
    return timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
  }

  int negotiate(v4l2_pix_format& picture, bool set) {
    if (set) {
      format = picture.pixelformat == V4L2_PIX_FMT_MJPEG ? V4L2_PIX_FMT_MJPEG : raw_format().code;
      const std::uint32_t listed = picture.width >= widths[1] ? widths[1] : widths[0];
      width = has_range() ? picture.width : listed;
      height = has_range() ? picture.height : listed * 3 / 4;
    }
    picture = {};
    picture.pixelformat = format;
    picture.width = width;
    picture.height = height;
    picture.bytesperline = is("format") ? raw_format().pitch : 2 * width;
    picture.sizeimage = picture.bytesperline * picture.height;
    return 0;
  }

  int stream(bool on) const {
    const timespec period{0, on ? 1'000'000'000L / rate_of(format, width) : 0};
    const itimerspec ticks{period, period};
    return timerfd_settime(timer, 0, &ticks, nullptr);
  }

  static int describe(v4l2_buffer& buffer) {
    buffer.length = buffer_bytes;
    buffer.m.offset = buffer.index * buffer_bytes;
    return 0;
  }

  int dequeue(v4l2_buffer& buffer) {
    if (std::uint64_t ticks = 0; read(timer, &ticks, sizeof ticks) < 0) return -1;
    buffer.index = frames_sent++ % buffer_count;
    std::ifstream picture(in_folder((format == V4L2_PIX_FMT_MJPEG ? "MJPG-" : "YUYV-") + std::to_string(width)));
    buffer.bytesused = picture.read(buffers[buffer.index], buffer_bytes).gcount();
    if (is("torn") && frames_sent % 3 != 0) buffer.bytesused = frames_sent % 3 == 1 ? 0 : 100;
    return describe(buffer);
  }
};

Camera& camera() {
  static constinit Camera one;
  return one;
}

int identify(v4l2_capability& about) {
  about = {};
  std::memcpy(about.card, "Emulated Webcam", sizeof "Emulated Webcam");
  about.capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
  return 0;
}

int list(v4l2_fmtdesc& entry) {
  const std::array<std::uint32_t, 2> formats{raw_format().code, V4L2_PIX_FMT_MJPEG};
  if (entry.index >= formats.size()) return fail(EINVAL);
  entry.pixelformat = formats[entry.index];
  return 0;
}

int list(v4l2_frmsizeenum& entry) {
  if (entry.index >= (has_range() ? 1 : widths.size())) return fail(EINVAL);
  if (has_range()) {
    const std::uint32_t step = is("stepwise") ? 16 : 1;
    entry.type = step > 1 ? V4L2_FRMSIZE_TYPE_STEPWISE : V4L2_FRMSIZE_TYPE_CONTINUOUS;
    entry.stepwise = {32, 2592, step, 32, 1952, step};
    return 0;
  }
  entry.type = V4L2_FRMSIZE_TYPE_DISCRETE;
  entry.discrete = {widths[entry.index], widths[entry.index] * 3 / 4};
  return 0;
}

int list(v4l2_frmivalenum& entry) {
  if (entry.index > 0) return fail(EINVAL);
  entry.type = V4L2_FRMIVAL_TYPE_DISCRETE;
  entry.discrete = {1, rate_of(entry.pixel_format, entry.width)};
  return 0;
}

int control(Camera& device, std::uint32_t request, void* argument) {
  if (is("unplugged")) return fail(ENODEV);
  switch (request) {
    case VIDIOC_QUERYCAP:
      return identify(*static_cast<v4l2_capability*>(argument));
    case VIDIOC_ENUM_FMT:
      return list(*static_cast<v4l2_fmtdesc*>(argument));
    case VIDIOC_ENUM_FRAMESIZES:
      return list(*static_cast<v4l2_frmsizeenum*>(argument));
    case VIDIOC_ENUM_FRAMEINTERVALS:
      return list(*static_cast<v4l2_frmivalenum*>(argument));
    case VIDIOC_G_FMT:
    case VIDIOC_S_FMT:
      return device.negotiate(static_cast<v4l2_format*>(argument)->fmt.pix, request == VIDIOC_S_FMT);
    case VIDIOC_G_PARM:
    case VIDIOC_S_PARM:
      static_cast<v4l2_streamparm*>(argument)->parm.capture.timeperframe = {1, rate_of(device.format, device.width)};
      return 0;
    case VIDIOC_REQBUFS:
      return is("busy") ? fail(EBUSY) : 0;
    case VIDIOC_QUERYBUF:
    case VIDIOC_QBUF:
      return Camera::describe(*static_cast<v4l2_buffer*>(argument));
    case VIDIOC_DQBUF:
      return device.dequeue(*static_cast<v4l2_buffer*>(argument));
    case VIDIOC_STREAMON:
    case VIDIOC_STREAMOFF:
      return device.stream(request == VIDIOC_STREAMON);
    default:
      return fail(ENOTTY);
  }
}

bool is_camera(int descriptor) { return descriptor >= 0 && descriptor == camera().timer; }

}  // namespace

extern "C" {

int open(const char* path, int flags, ...) {
  if (std::string_view(path) == "/dev/video0") return camera().open();
  if (std::string_view(path).starts_with("/dev/video")) return fail(ENOENT);
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = va_arg(rest, mode_t);
  va_end(rest);
  return real<int(const char*, int, ...)>("open")(path, flags, mode);
}

int close(int descriptor) {
  if (is_camera(descriptor)) camera().timer = -1;
  return real<int(int)>("close")(descriptor);
}

int stat(const char* path, struct stat* status) noexcept {
  return fstatat(AT_FDCWD, std::string_view(path) == "/dev/video0" ? "/dev/null" : path, status, 0);
}

int ioctl(int descriptor, unsigned long request, ...) noexcept {
  va_list rest;
  va_start(rest, request);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  if (is_camera(descriptor)) return control(camera(), static_cast<std::uint32_t>(request), argument);
  return real<int(int, unsigned long, ...)>("ioctl")(descriptor, request, argument);
}

void* mmap(void* address, std::size_t bytes, int protection, int flags, int descriptor, off_t offset) noexcept {
  if (!is_camera(descriptor)) return mmap64(address, bytes, protection, flags, descriptor, offset);
  void* buffer = mmap64(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return camera().buffers[offset / buffer_bytes] = static_cast<char*>(buffer);
}
}
