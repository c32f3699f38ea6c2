#include "media/sending/virtual_camera.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>

#include <cstring>

#include "io/descriptor.hpp"
#include "media/libav/libav.hpp"
#include "media/sending/letterbox.hpp"

namespace saccade {
namespace {

constexpr const char* how_to_get_one = "'modprobe v4l2loopback exclusive_caps=1' makes one";

Descriptor open_for_output(const std::string& device) {
  return Descriptor(open(device.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
}

AVPixelFormat layout_of(std::uint32_t fourcc) {
  switch (fourcc) {
    case V4L2_PIX_FMT_YUV420:
      return AV_PIX_FMT_YUV420P;
    case V4L2_PIX_FMT_NV12:
      return AV_PIX_FMT_NV12;
    case V4L2_PIX_FMT_YUYV:
      return AV_PIX_FMT_YUYV422;
    case V4L2_PIX_FMT_UYVY:
      return AV_PIX_FMT_UYVY422;
    default:
      return AV_PIX_FMT_NONE;
  }
}

class KernelDriver final : public CameraDriver {
 public:
  explicit KernelDriver(const std::string& device) : device_(open_for_output(device)) {
    if (device_) return;
    throw Error(errno == ENOENT ? fmt::format("there is no such device ({})", how_to_get_one) : std::strerror(errno));
  }

  bool control(unsigned long request, void* argument) override { return ioctl(device_.get(), request, argument) == 0; }
  bool take(std::span<const std::uint8_t> picture) override {
    return write(device_.get(), picture.data(), picture.size()) >= 0;
  }

 private:
  Descriptor device_;
};

class VirtualCamera final : public OutletConnection<SentPicture> {
 public:
  VirtualCamera(std::shared_ptr<CameraDriver> driver, SourceInfo pictures)
      : pictures_(std::move(pictures)), driver_(std::move(driver)) {}

  void send(const SentPicture& picture) override {
    if (bytes_.empty()) agree_on_format(picture.canvas);
    const YuvPicture fitted = letterboxed(picture.canvas, pictures_.pixel_aspect, size_, pool_);
    av::Pixels pixels = av::pixels_of(fitted);
    if (pixels.format != layout_) pixels = converted(pixels);
    av::check(av_image_copy_to_buffer(bytes_.data(), static_cast<int>(bytes_.size()), pixels.data.data(),
                                      pixels.pitch.data(), layout_, size_.width, size_.height, 1),
              "pack a picture");
    if (!driver_->take(bytes_)) throw Error(std::strerror(errno));
  }

 private:
  /// While a reader has the device open, the driver answers with the format that it has, and the picture must suit
  /// that.
  void agree_on_format(const YuvPicture& canvas) {
    const bool is_709 = canvas.matrix == ColourMatrix::bt709;
    v4l2_format format{};
    format.type = V4L2_BUF_TYPE_VIDEO_OUTPUT;
    v4l2_pix_format& agreed = format.fmt.pix;
    agreed.width = 2 * cvRound(canvas.width() * pictures_.pixel_aspect / 2);
    agreed.height = canvas.height();
    agreed.pixelformat = V4L2_PIX_FMT_YUV420;
    agreed.field = V4L2_FIELD_NONE;
    agreed.colorspace = is_709 ? V4L2_COLORSPACE_REC709 : V4L2_COLORSPACE_SMPTE170M;
    agreed.priv = V4L2_PIX_FMT_PRIV_MAGIC;  // Without it, the kernel clears the fields that follow.
    agreed.quantization =
        canvas.range == ColourRange::full ? V4L2_QUANTIZATION_FULL_RANGE : V4L2_QUANTIZATION_LIM_RANGE;
    if (!driver_->control(VIDIOC_S_FMT, &format))
      throw Error(errno == EBUSY || errno == EINVAL ? "another program is writing to it" : std::strerror(errno));
    layout_ = layout_of(agreed.pixelformat);
    size_ = {static_cast<int>(agreed.width), static_cast<int>(agreed.height)};
    if (layout_ == AV_PIX_FMT_NONE || size_.empty() || size_.width % 2 != 0 || size_.height % 2 != 0)
      throw Error("it is held in a format that Saccade cannot write; close the programs that read it");
    bytes_.resize(av::check(av_image_get_buffer_size(layout_, size_.width, size_.height, 1), "size a picture"));

    v4l2_streamparm timing{};
    timing.type = V4L2_BUF_TYPE_VIDEO_OUTPUT;
    const AVRational rate = av_d2q(pictures_.fps, 120'000);
    timing.parm.output.timeperframe = {static_cast<std::uint32_t>(rate.den), static_cast<std::uint32_t>(rate.num)};
    std::ignore = driver_->control(VIDIOC_S_PARM, &timing);  // It only informs the readers.
  }

  av::Pixels converted(const av::Pixels& from) {
    if (!scratch_) {
      scratch_ = av::make_frame();
      scratch_->width = size_.width;
      scratch_->height = size_.height;
      scratch_->format = layout_;
      av::check(av_frame_get_buffer(scratch_.get(), 0), "convert a picture");
    }
    av::Pixels to = av::pixels_of(*scratch_);
    to.matrix = from.matrix;
    to.range = from.range;
    scaler_.convert(from, to);
    return to;
  }

  SourceInfo pictures_;
  std::shared_ptr<CameraDriver> driver_;
  cv::Size size_;
  AVPixelFormat layout_ = AV_PIX_FMT_NONE;
  FramePool pool_;
  av::Scaler scaler_;
  av::RawFrame scratch_;
  std::vector<std::uint8_t> bytes_;
};

void check_virtual_camera(const std::string& device) {
  const Descriptor opened = open_for_output(device);
  if (!opened) return;
  // One that has another writer just now claims to be a webcam, so its driver's name tells.
  v4l2_capability about{};
  if (ioctl(opened.get(), VIDIOC_QUERYCAP, &about) == 0 &&
      ((about.device_caps & V4L2_CAP_VIDEO_OUTPUT) != 0 ||
       std::string_view(reinterpret_cast<const char*>(about.driver)) == "v4l2 loopback")) {
    return;
  }
  throw InputError(fmt::format("'{}' is not a virtual camera; {}", device, how_to_get_one));
}

}  // namespace

Outlet<SentPicture>::Connect virtual_camera_connector(const std::string& device, const SourceInfo& pictures,
                                                      const std::shared_ptr<CameraDriver>& stand_in) {
  if (!stand_in) check_virtual_camera(device);
  return [=](const std::stop_token& /*stop*/) {
    return std::make_unique<VirtualCamera>(stand_in ? stand_in : std::make_shared<KernelDriver>(device), pictures);
  };
}

}  // namespace saccade
