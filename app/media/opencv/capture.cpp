#include "media/live/capture.hpp"

#include <memory>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/videoio.hpp>
#include <vector>

#include "io/plugin.hpp"

namespace saccade {
namespace {

constexpr int read_timeout_ms = 2500;

class OpenCvCapture final : public Capture {
 public:
  bool open(int number, const CameraMode& mode) {
    cv::VideoCapture& camera = device_[0];
    if (!camera.open(number, cv::CAP_V4L2)) return false;
    if (const std::string& code = mode.format; code.size() == 4) {
      camera.set(cv::CAP_PROP_FOURCC, cv::VideoWriter::fourcc(code[0], code[1], code[2], code[3]));
    }
    if (mode.width > 0) {
      camera.set(cv::CAP_PROP_FRAME_WIDTH, mode.width);
      camera.set(cv::CAP_PROP_FRAME_HEIGHT, mode.height);
    }
    if (mode.fps > 0) camera.set(cv::CAP_PROP_FPS, mode.fps);
    return camera.isOpened();
  }

  CameraMode mode() const override {
    const auto code = static_cast<std::uint32_t>(get(cv::CAP_PROP_FOURCC));
    const double fps = get(cv::CAP_PROP_FPS);
    return {four_letters(code), static_cast<int>(get(cv::CAP_PROP_FRAME_WIDTH)),
            static_cast<int>(get(cv::CAP_PROP_FRAME_HEIGHT)), fps > 0 && fps < 1000 ? fps : 0};
  }

  std::optional<Image> read() override {
    // Cameras send the odd broken JPEG, which is no reason to reconnect.
    for (int tries = 0; tries < 5; ++tries) {
      try {
        if (!grab()) break;
        if (!device_[0].retrieve(picture_) || picture_.empty() || picture_.type() != CV_8UC3) continue;
        return Image{picture_.cols, picture_.rows, PixelFormat::bgr, {Plane{picture_.data, int(picture_.step)}}};
      } catch (const cv::Exception&) {
        continue;
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] double get(int property) const { return device_[0].get(property); }

  /// A camera's own grab() would wait ten seconds.
  bool grab() {
    return cv::VideoCapture::waitAny(device_, ready_, std::int64_t{read_timeout_ms} * 1'000'000) && !ready_.empty();
  }

  std::vector<cv::VideoCapture> device_{1};
  std::vector<int> ready_;
  cv::Mat picture_;
};

}  // namespace

SACCADE_PLUGIN_EXPORT Capture* saccade_open_capture(int camera, const CameraMode& mode) {
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  auto capture = std::make_unique<OpenCvCapture>();
  try {
    return capture->open(camera, mode) ? capture.release() : nullptr;
  } catch (const cv::Exception&) {
    return nullptr;
  }
}

}  // namespace saccade
