#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gui/geometry.hpp"

struct GLFWwindow;

namespace saccade::gui {

struct WindowOptions {
  bool vsync = true;
  float scale = 0;         ///< Pixels a point; 0 asks the display.
  Point size{1280, 720};   ///< In points, as far as the screen allows.
  float screen_share = 0;  ///< It grows to this share of a large screen's sides.
};

/// GLFW, and a window whose OpenGL 3.3 context is current. Only one main window may exist at a time, on the main
/// thread.
class Window {
 public:
  /// It is hidden at first. Throws Error if there is no display or no such OpenGL.
  explicit Window(const WindowOptions& options);
  /// A further one beside it, of this size in points. It leaves the current context as it is, and does not take the
  /// keyboard when it is shown.
  Window(const Window& main, Point size);

  [[nodiscard]] GLFWwindow* handle() const { return window_.get(); }

  /// It changes when the window moves to another display.
  [[nodiscard]] DisplayScale scale() const;

  /// In pixels; 0 while the window is minimised.
  [[nodiscard]] Point framebuffer_size() const;

  /// The least time between frames: a little short of the display's, so that its sync sets the pace where it has one.
  [[nodiscard]] double frame_interval_s() const;

  /// Call it once after each wait for events.
  [[nodiscard]] bool has_lost_display();

  /// The name and size of each screen. They are numbered from 1, which is the main one.
  [[nodiscard]] static std::vector<std::string> screens();
  /// 0 if it fills none.
  [[nodiscard]] int screen_filled() const;
  /// 0, or a screen that is not there, makes it a window again.
  void fill_screen(int number);
  /// On the screen that has its middle.
  void set_full_screen(bool on);

  /// Whether a swap waits for the screen, as far as the options allow.
  void set_vsync(bool on);
  void show();
  void set_title(const std::string& title);

 private:
  struct Glfw {
    Glfw();
    ~Glfw();
  };

  void create(Point least_size);

  std::shared_ptr<Glfw> glfw_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  WindowOptions options_;
  std::array<int, 4> windowed_{};  ///< While it fills a screen: its place and size before.
  int closings_in_a_row_ = 0;
  std::string title_ = "Saccade";
};

/// Makes a window's context current while it exists.
class BorrowedContext {
 public:
  explicit BorrowedContext(const Window& window);
  ~BorrowedContext();
  BorrowedContext(const BorrowedContext&) = delete;
  BorrowedContext& operator=(const BorrowedContext&) = delete;

 private:
  GLFWwindow* before_;
};

}  // namespace saccade::gui
