#include "gui/output_window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <utility>

#include "gui/platform/event_queue.hpp"
#include "gui/view.hpp"

namespace saccade::gui {

OutputWindow::OutputWindow(Window& main, bool allow_interop)
    : main_(main), window_(main, {960, 540}), allow_interop_(allow_interop) {
  GLFWwindow* handle = window_.handle();
  glfwSetWindowUserPointer(handle, this);
  glfwSetKeyCallback(handle, [](GLFWwindow* w, int code, int scancode, int action, int modifiers) {
    const std::optional<Chord> chord = chord_of(code, scancode, modifiers);
    if (chord && action == GLFW_PRESS) of(w).chords_.push_back(*chord);
  });
  glfwSetWindowCloseCallback(handle, [](GLFWwindow* w) { of(w).is_closed_ = true; });
  glfwSetWindowRefreshCallback(handle, [](GLFWwindow* w) { of(w).is_stale_ = true; });
  glfwSetFramebufferSizeCallback(handle, [](GLFWwindow* w, int, int) { of(w).is_stale_ = true; });
  glfwSetInputMode(handle, GLFW_CURSOR, GLFW_CURSOR_HIDDEN);
  window_.set_title("Saccade output");  // It is chosen by this for sharing, so it never changes, nor names the source.
  window_.set_vsync(true);
  main_.set_vsync(false);
  window_.show();
}

OutputWindow::~OutputWindow() {
  glfwSetKeyCallback(window_.handle(), nullptr);
  glfwSetFramebufferSizeCallback(window_.handle(), nullptr);
  {
    const BorrowedContext context(window_);
    renderer_.reset();
  }
  main_.set_vsync(true);
}

OutputWindow& OutputWindow::of(GLFWwindow* window) {
  return *static_cast<OutputWindow*>(glfwGetWindowUserPointer(window));
}

std::vector<Chord> OutputWindow::take_keys() {
  std::vector<Chord> passed;
  for (const Chord& chord : std::exchange(chords_, {})) {
    if (chord == Chord{key::f11}) window_.set_full_screen(window_.screen_filled() == 0);
    if (chord == Chord{key::escape}) window_.set_full_screen(false);
    if (chord == Chord{'W', true}) is_closed_ = true;
    if (chord == Chord{' '} || chord.is_digit()) passed.push_back(chord);
  }
  return passed;
}

void OutputWindow::show(const std::shared_ptr<const workbench::Snapshot>& picture) {
  const bool is_new = std::exchange(shown_, picture) != picture;
  const Point size = window_.framebuffer_size();
  if (!(std::exchange(is_stale_, false) || is_new) || size.x == 0) return;
  const BorrowedContext context(window_);
  if (!renderer_) renderer_.emplace(allow_interop_);
  Layers layers{picture, {{}, size}, {}, {}, {}};
  if (picture) {
    const SourceInfo& shown = picture->source;
    const Point pixels(static_cast<float>(shown.width), static_cast<float>(shown.height));
    layers.picture = Mapping(layers.viewport, pixels, static_cast<float>(shown.pixel_aspect), {}).picture();
  }
  gl::clear_screen(size, IM_COL32_BLACK);
  renderer_->draw(layers, size, 1);
  glfwSwapBuffers(window_.handle());
}

}  // namespace saccade::gui
