#include "cli/plain_window.hpp"

#include <poll.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <optional>
#include <saccade/errors.hpp>

#include "document/colours.hpp"

// Last, since Xlib's macros take common words.
#include <X11/Xutil.h>
#include <cairo-xlib.h>

namespace saccade {
namespace {

/// Cairo links Xlib anyway, whereas the window of OpenCV's highgui would bring in Qt.
class XlibWindow final : public PlainWindow {
 public:
  XlibWindow() {
    if (!display_) throw InputError("--select and --preview need a display, and none can be opened");
    window_ = XCreateSimpleWindow(display(), DefaultRootWindow(display()), 0, 0, 1, 1, 0, 0, 0);
    XSelectInput(display(), window_,
                 ExposureMask | KeyPressMask | ButtonPressMask | ButtonReleaseMask | Button1MotionMask);
    closing_ = XInternAtom(display(), "WM_DELETE_WINDOW", False);
    XSetWMProtocols(display(), window_, &closing_, 1);
    std::string name = "saccade";  // as the desktop entry is called
    XClassHint kind{name.data(), name.data()};
    XSetClassHint(display(), window_, &kind);
    set_title("Saccade");
    surface_.reset(
        cairo_xlib_surface_create(display(), window_, DefaultVisual(display(), DefaultScreen(display())), 1, 1));
  }

  void set_title(const std::string& title) override {
    XStoreName(display(), window_, title.c_str());
    XChangeProperty(display(), window_, XInternAtom(display(), "_NET_WM_NAME", False),
                    XInternAtom(display(), "UTF8_STRING", False), 8, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(title.data()), static_cast<int>(title.size()));
  }

  void show(const Image& picture, double pixel_aspect) override {
    const cv::Mat pixels(picture.height, picture.width, CV_8UC3, const_cast<std::uint8_t*>(picture.planes[0].data),
                         picture.planes[0].pitch);
    const double width = picture.width * pixel_aspect;
    const double fit = std::min({1.0, 1280 / width, 720.0 / picture.height});
    const cv::Size size(std::max(1, cvRound(width * fit)), std::max(1, cvRound(picture.height * fit)));
    if (size != shown_.size()) open_at(size);
    cv::resize(pixels, shown_, size, 0, 0, cv::INTER_AREA);
    to_picture_ = {static_cast<float>(picture.width) / size.width, static_cast<float>(picture.height) / size.height};
    redraw();
  }

  Key poll(int milliseconds) override {
    pollfd connection{ConnectionNumber(display()), POLLIN, 0};
    if (XPending(display()) == 0) ::poll(&connection, 1, milliseconds);
    Key key = Key::none;
    bool changed = false;
    for (; key == Key::none && XPending(display()) > 0; changed = true) {
      XEvent event{};
      XNextEvent(display(), &event);
      key = handle(event);
    }
    if (changed && !shown_.empty()) redraw();
    return key;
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
  using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

  [[nodiscard]] Display* display() const { return display_.get(); }

  void open_at(cv::Size size) {
    XSizeHints fixed{};
    fixed.flags = PMinSize | PMaxSize;
    fixed.min_width = fixed.max_width = size.width;
    fixed.min_height = fixed.max_height = size.height;
    XSetWMNormalHints(display(), window_, &fixed);
    XResizeWindow(display(), window_, size.width, size.height);
    cairo_xlib_surface_set_size(surface_.get(), size.width, size.height);
    XMapWindow(display(), window_);
  }

  Key handle(XEvent& event) {
    if (event.type == ClientMessage && static_cast<Atom>(event.xclient.data.l[0]) == closing_) return Key::cancel;
    if (event.type == KeyPress) return handle_key(XLookupKeysym(&event.xkey, 0));
    if (event.type == MappingNotify) XRefreshKeyboardMapping(&event.xmapping);
    if (event.type == MotionNotify) handle_mouse(event.type, {event.xmotion.x, event.xmotion.y});
    if ((event.type == ButtonPress || event.type == ButtonRelease) && event.xbutton.button == Button1) {
      handle_mouse(event.type, {event.xbutton.x, event.xbutton.y});
    }
    return Key::none;
  }

  Key handle_key(KeySym key) {
    if (key == XK_BackSpace && !drawn_.empty() && !anchor_) drawn_.pop_back();
    if ((key == XK_Return || key == XK_KP_Enter || key == XK_space) && !anchor_) return Key::accept;
    return key == XK_Escape || key == XK_q ? Key::cancel : Key::none;
  }

  void handle_mouse(int event, cv::Point point) {
    point = {std::clamp(point.x, 0, shown_.cols), std::clamp(point.y, 0, shown_.rows)};
    if (event == ButtonPress && drawing_allowed_ && !anchor_) {
      anchor_ = point;
      drawn_.emplace_back();
    }
    if (!anchor_) return;
    drawn_.back() = cv::Rect(*anchor_, point);
    if (event == ButtonRelease) {
      constexpr int least_side = 3;
      if (std::min(drawn_.back().width, drawn_.back().height) < least_side) drawn_.pop_back();
      anchor_.reset();
    }
  }

  void redraw() {
    cv::cvtColor(shown_, marked_, cv::COLOR_BGR2BGRA);
    for (std::size_t i = 0; i < drawn_.size(); ++i) {
      const Rgb colour = target_colour(static_cast<TargetId>(i));
      cv::rectangle(marked_, drawn_[i], cv::Scalar(colour.blue, colour.green, colour.red), 2);
    }
    const Surface pixels(cairo_image_surface_create_for_data(marked_.data, CAIRO_FORMAT_RGB24, marked_.cols,
                                                             marked_.rows, static_cast<int>(marked_.step)),
                         cairo_surface_destroy);
    const std::unique_ptr<cairo_t, decltype(&cairo_destroy)> pen(cairo_create(surface_.get()), cairo_destroy);
    cairo_set_source_surface(pen.get(), pixels.get(), 0, 0);
    cairo_paint(pen.get());
    cairo_surface_flush(surface_.get());
    XFlush(display());
  }

  std::unique_ptr<Display, int (*)(Display*)> display_{XOpenDisplay(nullptr), XCloseDisplay};
  ::Window window_ = 0;  ///< It goes with the display.
  Atom closing_ = 0;
  Surface surface_{nullptr, cairo_surface_destroy};
  cv::Mat shown_;
  cv::Mat marked_;
  cv::Point2f to_picture_;
  bool drawing_allowed_ = false;
  std::vector<cv::Rect> drawn_;
  std::optional<cv::Point> anchor_;  ///< Where the drag that draws the last box began.
};

}  // namespace

std::unique_ptr<PlainWindow> open_plain_window() { return std::make_unique<XlibWindow>(); }

}  // namespace saccade
