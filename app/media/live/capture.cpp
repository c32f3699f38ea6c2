#include "media/live/capture.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}
#include <fcntl.h>
#include <fmt/format.h>
#include <linux/videodev2.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "io/descriptor.hpp"
#include "media/libav/log.hpp"
#include "media/libav/normaliser.hpp"

namespace saccade {
namespace {

struct CameraFormat {
  std::uint32_t code;
  AVPixelFormat layout;  ///< None for JPEG.
};

/// In the order in which they are asked for, when no format is wished.
constexpr auto camera_formats = std::to_array<CameraFormat>(
    {{V4L2_PIX_FMT_YUYV, AV_PIX_FMT_YUYV422},       {V4L2_PIX_FMT_UYVY, AV_PIX_FMT_UYVY422},
     {V4L2_PIX_FMT_NV12, AV_PIX_FMT_NV12},          {V4L2_PIX_FMT_NV21, AV_PIX_FMT_NV21},
     {V4L2_PIX_FMT_YUV420, AV_PIX_FMT_YUV420P},     {V4L2_PIX_FMT_YVU420, AV_PIX_FMT_YUV420P},
     {V4L2_PIX_FMT_YUV411P, AV_PIX_FMT_YUV411P},    {V4L2_PIX_FMT_BGR24, AV_PIX_FMT_BGR24},
     {V4L2_PIX_FMT_RGB24, AV_PIX_FMT_RGB24},        {V4L2_PIX_FMT_BGR32, AV_PIX_FMT_BGR0},
     {V4L2_PIX_FMT_ABGR32, AV_PIX_FMT_BGR0},        {V4L2_PIX_FMT_MJPEG, AV_PIX_FMT_NONE},
     {V4L2_PIX_FMT_JPEG, AV_PIX_FMT_NONE},          {V4L2_PIX_FMT_SBGGR8, AV_PIX_FMT_BAYER_BGGR8},
     {V4L2_PIX_FMT_SGBRG8, AV_PIX_FMT_BAYER_GBRG8}, {V4L2_PIX_FMT_SGRBG8, AV_PIX_FMT_BAYER_GRBG8},
     {V4L2_PIX_FMT_GREY, AV_PIX_FMT_GRAY8},         {V4L2_PIX_FMT_Y16, AV_PIX_FMT_GRAY16LE},
     {V4L2_PIX_FMT_Y12, AV_PIX_FMT_GRAY12LE},       {V4L2_PIX_FMT_Y10, AV_PIX_FMT_GRAY10LE}});

struct Unmapper {
  std::size_t bytes;
  void operator()(std::uint8_t* start) const { munmap(start, bytes); }
};

class V4l2Capture final : public Capture {
 public:
  V4l2Capture(int number, const Warn& warn)
      : device_(open(fmt::format("/dev/video{}", number).c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC)),
        normaliser_({.warn = warn}, fmt::format("camera:{}", number)) {}

  bool start(const CameraMode& wish) {
    if (!set_format(wish)) return false;
    set_rate(wish.fps);
    return map_buffers() && ask(VIDIOC_STREAMON, format_.type);
  }

  CameraMode mode() const override { return mode_; }

  std::optional<Image> read() override {
    constexpr int patience_ms = 2500;
    // Cameras send the odd broken picture, and some start with several, which is no reason to reconnect.
    for (int tries = 0; tries < 30; ++tries) {
      pollfd ready{device_.get(), POLLIN, 0};
      if (poll(&ready, 1, patience_ms) == 0) break;
      v4l2_buffer buffer = buffer_at(0);
      if (!ask(VIDIOC_DQBUF, buffer)) {
        if (errno == EAGAIN || errno == EINTR || errno == EIO) continue;
        break;
      }
      const auto& memory = buffers_.at(buffer.index);
      const std::size_t used = has_planes() ? plane_.bytesused : buffer.bytesused;
      const std::span bytes(memory.get(), std::min(used, memory.get_deleter().bytes));
      const av::RawFrame picture = av::make_frame();
      const bool is_whole = (buffer.flags & V4L2_BUF_FLAG_ERROR) == 0 &&
                            (layout_ == AV_PIX_FMT_NONE ? decode(bytes, *picture) : view(bytes, *picture));
      // The normaliser copies what libav does not own, so the driver may have its buffer back.
      if (is_whole) latest_ = normaliser_(*picture, {});
      if (!ask(VIDIOC_QBUF, buffer)) break;
      if (is_whole) return latest_.image;
    }
    return std::nullopt;
  }

 private:
  template <class Request>
  bool ask(unsigned long code, Request& request) const {
    return ioctl(device_.get(), code, &request) == 0;
  }

  /// Whether the driver has the multi-planar interface. The formats above still lie in one piece of memory.
  [[nodiscard]] bool has_planes() const { return format_.type == V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE; }

  bool set_format(const CameraMode& wish) {
    v4l2_format present{};
    present.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
    if (!ask(VIDIOC_G_FMT, present)) {
      present.type = V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE;
      if (!ask(VIDIOC_G_FMT, present)) return false;
    }
    auto formats = camera_formats;
    std::ranges::stable_partition(formats, [&](const auto& one) { return four_letters(one.code) == wish.format; });
    return std::ranges::any_of(formats, [&](const CameraFormat& format) {
      format_ = {present.type, {}};
      v4l2_pix_format& picture = format_.fmt.pix;  // Both interfaces begin with these fields.
      picture.width = wish.width > 0 ? wish.width : present.fmt.pix.width;
      picture.height = wish.width > 0 ? wish.height : present.fmt.pix.height;
      picture.pixelformat = format.code;
      if (!ask(VIDIOC_S_FMT, format_) || picture.pixelformat != format.code) return false;
      layout_ = format.layout;
      mode_ = {four_letters(format.code), static_cast<int>(picture.width), static_cast<int>(picture.height)};
      return true;
    });
  }

  /// Some drivers take no rate, and some state none.
  void set_rate(double fps) {
    v4l2_streamparm stream{format_.type, {}};
    v4l2_fract& period = stream.parm.capture.timeperframe;
    period = {1000, static_cast<std::uint32_t>(std::lround(fps * 1000))};
    if (fps > 0) ask(VIDIOC_S_PARM, stream);
    if (!ask(VIDIOC_G_PARM, stream) || period.numerator == 0) return;
    if (const double rate = static_cast<double>(period.denominator) / period.numerator; rate < 1000) mode_.fps = rate;
  }

  v4l2_buffer buffer_at(std::uint32_t index) {
    v4l2_buffer buffer{};
    buffer.index = index;
    buffer.type = format_.type;
    buffer.memory = V4L2_MEMORY_MMAP;
    if (has_planes()) {
      buffer.m.planes = &plane_;
      buffer.length = 1;
    }
    return buffer;
  }

  bool map_buffers() {
    v4l2_requestbuffers request{};
    request.count = 4;
    request.type = format_.type;
    request.memory = V4L2_MEMORY_MMAP;
    if (!ask(VIDIOC_REQBUFS, request)) return false;
    for (std::uint32_t index = 0; index < request.count; ++index) {
      v4l2_buffer buffer = buffer_at(index);
      if (!ask(VIDIOC_QUERYBUF, buffer)) return false;
      const std::size_t bytes = has_planes() ? plane_.length : buffer.length;
      void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, device_.get(),
                          has_planes() ? plane_.m.mem_offset : buffer.m.offset);
      if (memory == MAP_FAILED) return false;
      buffers_.emplace_back(static_cast<std::uint8_t*>(memory), Unmapper{bytes});
      if (!ask(VIDIOC_QBUF, buffer)) return false;
    }
    return true;
  }

  bool decode(std::span<const std::uint8_t> bytes, AVFrame& picture) {
    if (!decoder_) {
      av::capture_log();
      decoder_ = av::make_codec(avcodec_find_decoder(AV_CODEC_ID_MJPEG));
      av::check(avcodec_open2(decoder_.get(), nullptr, nullptr), "decode the camera's pictures");
    }
    const av::Packet packet = av::make_packet();
    av::check(av_new_packet(packet.get(), static_cast<int>(bytes.size())), "keep the camera's picture");
    std::ranges::copy(bytes, packet->data);
    // An empty packet would end the stream.
    return !bytes.empty() && avcodec_send_packet(decoder_.get(), packet.get()) == 0 &&
           avcodec_receive_frame(decoder_.get(), &picture) == 0;
  }

  bool view(std::span<std::uint8_t> bytes, AVFrame& picture) const {
    picture.format = layout_;
    picture.width = mode_.width;
    picture.height = mode_.height;
    picture.colorspace = AVCOL_SPC_SMPTE170M;  // V4L2's default, whatever the size.
    if (av_image_fill_linesizes(picture.linesize, layout_, picture.width) < 0) return false;
    // The driver states the first plane's pitch, and pads the others in proportion.
    const std::int64_t pitch =
        has_planes() ? format_.fmt.pix_mp.plane_fmt[0].bytesperline : format_.fmt.pix.bytesperline;
    if (const int packed = picture.linesize[0]; packed > 0 && pitch > packed) {
      for (int& row : picture.linesize) row = static_cast<int>(row * pitch / packed);
    }
    const int needed = av_image_fill_pointers(picture.data, layout_, picture.height, bytes.data(), picture.linesize);
    if (format_.fmt.pix.pixelformat == V4L2_PIX_FMT_YVU420) std::swap(picture.data[1], picture.data[2]);
    return needed > 0 && std::cmp_less_equal(needed, bytes.size());
  }

  Descriptor device_;
  av::Normaliser normaliser_;
  v4l2_format format_{};
  AVPixelFormat layout_ = AV_PIX_FMT_NONE;
  CameraMode mode_;
  v4l2_plane plane_{};
  std::vector<std::unique_ptr<std::uint8_t, Unmapper>> buffers_;
  av::Codec decoder_;
  Frame latest_;
};

}  // namespace

std::unique_ptr<Capture> open_capture(int camera, const CameraMode& mode, const Warn& warn) {
  auto capture = std::make_unique<V4l2Capture>(camera, warn);
  return capture->start(mode) ? std::move(capture) : nullptr;
}

}  // namespace saccade
