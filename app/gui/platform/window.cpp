#include "gui/platform/window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <cstdlib>
#include <saccade/errors.hpp>
#include <span>
#include <utility>

#include "io/text.hpp"

namespace saccade::gui {
namespace {

[[noreturn]] void fail(const char* what, const char* advice) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  throw Error(fmt::format("{} ({}); {}", what, cause ? cause : "no reason given", advice));
}

const GLFWvidmode* screen_mode() {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  return monitor ? glfwGetVideoMode(monitor) : nullptr;
}

std::span<GLFWmonitor*> monitors() {
  int count = 0;
  GLFWmonitor** all = glfwGetMonitors(&count);
  return {all, static_cast<std::size_t>(count)};
}

bool on_wayland() {
#ifdef GLFW_PLATFORM_WAYLAND
  return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND;
#else
  return std::string_view(glfwGetVersionString()).find("Wayland") != std::string_view::npos;  // It is built for one.
#endif
}

/// What the desktop's panels and the window's own frame leave, or 0 if that is unknown.
Point room_on_screen(GLFWwindow* window) {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (!monitor) return {};
  int width = 0, height = 0, left = 0, top = 0, right = 0, bottom = 0;
  glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
  glfwGetWindowFrameSize(window, &left, &top, &right, &bottom);
  const Point room{static_cast<float>(width - left - right), static_cast<float>(height - top - bottom)};
  // Wayland gives a screen's size in pixels, but a window's in points.
  float pixels_per_unit = 1;
  if (on_wayland()) glfwGetMonitorContentScale(monitor, &pixels_per_unit, nullptr);
  return room * (1 / std::max(pixels_per_unit, 1.0F));
}

/// The main screen if that is unknown, as on Wayland.
int screen_under(GLFWwindow* window) {
  if (on_wayland()) return 1;
  int x = 0, y = 0, width = 0, height = 0;
  glfwGetWindowPos(window, &x, &y);
  glfwGetWindowSize(window, &width, &height);
  for (int number = 1; GLFWmonitor * monitor : monitors()) {
    int left = 0, top = 0;
    glfwGetMonitorPos(monitor, &left, &top);
    const GLFWvidmode* mode = glfwGetVideoMode(monitor);
    const int across = x + width / 2 - left, down = y + height / 2 - top;
    if (mode && across >= 0 && across < mode->width && down >= 0 && down < mode->height) return number;
    ++number;
  }
  return 1;
}

Point size_of(GLFWwindow* window, void (*get)(GLFWwindow*, int*, int*)) {
  int width = 0, height = 0;
  get(window, &width, &height);
  return {static_cast<float>(width), static_cast<float>(height)};
}

}  // namespace

Window::Glfw::Glfw() {
#ifdef GLFW_PLATFORM
  // GLFW 3.4 would try Wayland first, whose library prints an error where there is no session.
  if (std::getenv("WAYLAND_DISPLAY") == nullptr) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
  if (glfwInit() == GLFW_FALSE) fail("cannot reach a display", "'saccade track' needs none");
}

Window::Glfw::~Glfw() { glfwTerminate(); }

Window::Window(const WindowOptions& options)
    : glfw_(std::make_shared<Glfw>()), window_(nullptr, glfwDestroyWindow), options_(options) {
  create({800, 560});
  glfwMakeContextCurrent(handle());
  set_vsync(true);
}

Window::Window(const Window& main, Point size)
    : glfw_(main.glfw_), window_(nullptr, glfwDestroyWindow), options_{main.options_.vsync, main.options_.scale, size} {
  create({64, 64});
  glfwSetWindowAttrib(handle(), GLFW_FOCUS_ON_SHOW, GLFW_FALSE);
}

void Window::create(Point least_size) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "saccade");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "saccade");
#ifdef GLFW_WAYLAND_APP_ID
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "saccade");
#endif
  window_.reset(glfwCreateWindow(static_cast<int>(options_.size.x), static_cast<int>(options_.size.y), title_.c_str(),
                                 nullptr, nullptr));
  if (!window_) fail("cannot open a window with OpenGL 3.3", "'saccade track --select --preview' needs no OpenGL");
  glfwSetWindowAttrib(handle(), GLFW_AUTO_ICONIFY, GLFW_FALSE);  // A demo goes on while another screen is in use.

  const float points_per_unit = scale().to_points({1, 1}).x;
  const auto units = [&](float points) { return static_cast<int>(points / points_per_unit); };
  const Point room = room_on_screen(handle());
  const auto side = [&](float points, float most) {
    const int wanted = std::max(units(points), static_cast<int>(options_.screen_share * most));
    return most > 0 ? std::min(wanted, static_cast<int>(most)) : wanted;
  };
  const int width = side(options_.size.x, room.x), height = side(options_.size.y, room.y);
  glfwSetWindowSize(handle(), width, height);
  glfwSetWindowSizeLimits(handle(), std::min(units(least_size.x), width), std::min(units(least_size.y), height),
                          GLFW_DONT_CARE, GLFW_DONT_CARE);
}

// GLFW tells of a Wayland compositor that has gone only by asking to close, each time that it is polled.
bool Window::has_lost_display() {
  constexpr int more_than_a_person_could = 20;
  closings_in_a_row_ = glfwWindowShouldClose(handle()) != 0 ? closings_in_a_row_ + 1 : 0;
  glfwSetWindowShouldClose(handle(), GLFW_FALSE);
  return closings_in_a_row_ >= more_than_a_person_could;
}

void Window::set_vsync(bool on) {
  const BorrowedContext context(*this);
  // On Wayland nothing tears, and a synchronised swap waits for as long as the window is out of sight.
  glfwSwapInterval(on && options_.vsync && !on_wayland() ? 1 : 0);
}

void Window::show() { glfwShowWindow(handle()); }

DisplayScale Window::scale() const {
  float content_scale = options_.scale;
  if (content_scale == 0) glfwGetWindowContentScale(handle(), &content_scale, nullptr);
  const float pixels = framebuffer_size().x, units = size_of(handle(), glfwGetWindowSize).x;
  return {std::clamp(content_scale, 0.5F, 4.0F), pixels > 0 && units > 0 ? pixels / units : 1};
}

Point Window::framebuffer_size() const {
  return glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) != 0 ? Point() : size_of(handle(), glfwGetFramebufferSize);
}

double Window::frame_interval_s() const {
  const GLFWvidmode* screen = screen_mode();
  const double share = on_wayland() ? 1 : 0.8;
  return (options_.vsync ? share : 0) / (screen && screen->refreshRate >= 24 ? screen->refreshRate : 60);
}

std::vector<std::string> Window::screens() {
  std::vector<std::string> all;
  for (GLFWmonitor* monitor : monitors()) {
    const GLFWvidmode* mode = glfwGetVideoMode(monitor);
    const char* name = glfwGetMonitorName(monitor);
    all.push_back(
        fmt::format("{}, {}×{}", printable(name ? name : "unnamed"), mode ? mode->width : 0, mode ? mode->height : 0));
  }
  return all;
}

int Window::screen_filled() const {
  const std::span all = monitors();
  const auto filled = std::ranges::find(all, glfwGetWindowMonitor(handle()));
  return filled == all.end() ? 0 : static_cast<int>(filled - all.begin()) + 1;
}

void Window::fill_screen(int number) {
  const std::span all = monitors();
  GLFWmonitor* monitor = number >= 1 && number <= std::ssize(all) ? all[number - 1] : nullptr;
  GLFWmonitor* before = glfwGetWindowMonitor(handle());
  if (monitor == before) return;
  auto& [x, y, width, height] = windowed_;
  if (!monitor) return glfwSetWindowMonitor(handle(), nullptr, x, y, width, height, GLFW_DONT_CARE);
  if (!before && !on_wayland()) glfwGetWindowPos(handle(), &x, &y);
  if (!before) glfwGetWindowSize(handle(), &width, &height);
  if (const GLFWvidmode* mode = glfwGetVideoMode(monitor))
    glfwSetWindowMonitor(handle(), monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

void Window::set_full_screen(bool on) {
  if (on != (screen_filled() != 0)) fill_screen(on ? screen_under(handle()) : 0);
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle(), printable(title).c_str());
}

BorrowedContext::BorrowedContext(const Window& window) : before_(glfwGetCurrentContext()) {
  glfwMakeContextCurrent(window.handle());
}

BorrowedContext::~BorrowedContext() { glfwMakeContextCurrent(before_); }

}  // namespace saccade::gui
