#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <opencv2/highgui.hpp>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "document/colours.hpp"
#include "io/plugin.hpp"
#include "media/plain_window.hpp"

namespace saccade {
namespace {

constexpr const char* window_name = "Saccade";

/// Qt, behind highgui, aborts the process if it cannot reach the display.
bool display_answers() {
  if (std::getenv("WAYLAND_DISPLAY") != nullptr) return true;
  void* x11 = dlopen("libX11.so.6", RTLD_LAZY);
  if (x11 == nullptr) return false;
  void* display = reinterpret_cast<void* (*)(const char*)>(dlsym(x11, "XOpenDisplay"))(nullptr);
  if (display != nullptr) reinterpret_cast<int (*)(void*)>(dlsym(x11, "XCloseDisplay"))(display);
  return display != nullptr;
}

/// Not cv::selectROIs, which prints to standard output, where the tracks go, and cannot show a live picture.
class HighguiWindow final : public PlainWindow {
 public:
  HighguiWindow() {
    cv::namedWindow(window_name, int{cv::WINDOW_AUTOSIZE} | cv::WINDOW_GUI_NORMAL);
    const auto on_mouse = [](int event, int x, int y, int /*flags*/, void* self) {
      static_cast<HighguiWindow*>(self)->handle_mouse(event, {x, y});
    };
    cv::setMouseCallback(window_name, on_mouse, this);
  }

  ~HighguiWindow() override { cv::destroyAllWindows(); }

  void set_title(const std::string& title) override { cv::setWindowTitle(window_name, title); }

  void show(const Image& picture, double pixel_aspect) override {
    const cv::Mat pixels(picture.height, picture.width, CV_8UC3, const_cast<std::uint8_t*>(picture.planes[0].data),
                         picture.planes[0].pitch);
    const double width = picture.width * pixel_aspect;
    const double fit = std::min({1.0, 1280 / width, 720.0 / picture.height});
    const cv::Size size(std::max(1, cvRound(width * fit)), std::max(1, cvRound(picture.height * fit)));
    cv::resize(pixels, shown_, size, 0, 0, cv::INTER_AREA);
    to_picture_ = {static_cast<float>(picture.width) / size.width, static_cast<float>(picture.height) / size.height};
    redraw();
  }

  Key poll(int milliseconds) override {
    const int key = cv::waitKey(milliseconds);
    if (key == '\b' && !drawn_.empty() && !anchor_) {
      drawn_.pop_back();
      redraw();
    }
    if ((key == '\r' || key == '\n' || key == ' ') && !anchor_) return Key::accept;
    constexpr int escape = 27;
    const bool closed = cv::getWindowProperty(window_name, cv::WND_PROP_VISIBLE) == 0;
    return key == escape || key == 'q' || closed ? Key::cancel : Key::none;
  }

  void allow_drawing(bool on) override {
    drawing_allowed_ = on;
    drawn_.clear();
    anchor_.reset();
  }

  std::vector<Box> boxes() const override {
    std::vector<Box> boxes;
    boxes.reserve(drawn_.size());
    for (const cv::Rect2f box : drawn_) {
      boxes.push_back(
          {box.x * to_picture_.x, box.y * to_picture_.y, box.width * to_picture_.x, box.height * to_picture_.y});
    }
    return boxes;
  }

 private:
  void handle_mouse(int event, cv::Point point) {
    point = {std::clamp(point.x, 0, shown_.cols), std::clamp(point.y, 0, shown_.rows)};
    if (event == cv::EVENT_LBUTTONDOWN && drawing_allowed_ && !anchor_) {
      anchor_ = point;
      drawn_.emplace_back();
    }
    if (!anchor_) return;
    drawn_.back() = cv::Rect(*anchor_, point);
    if (event == cv::EVENT_LBUTTONUP) {
      constexpr int least_side = 3;
      if (std::min(drawn_.back().width, drawn_.back().height) < least_side) drawn_.pop_back();
      anchor_.reset();
    }
    redraw();
  }

  void redraw() {
    shown_.copyTo(marked_);
    for (std::size_t i = 0; i < drawn_.size(); ++i) {
      const Rgb colour = target_colour(static_cast<TargetId>(i));
      cv::rectangle(marked_, drawn_[i], cv::Scalar(colour.blue, colour.green, colour.red), 2);
    }
    cv::imshow(window_name, marked_);
  }

  cv::Mat shown_;
  cv::Mat marked_;
  cv::Point2f to_picture_;
  bool drawing_allowed_ = false;
  std::vector<cv::Rect> drawn_;
  std::optional<cv::Point> anchor_;  ///< Where the drag that draws the last box began.
};

}  // namespace

SACCADE_PLUGIN_EXPORT PlainWindow* saccade_open_plain_window() {
  return display_answers() ? new HighguiWindow : nullptr;
}

}  // namespace saccade
