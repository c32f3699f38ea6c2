#pragma once

#include "gui/gl/layer_renderer.hpp"
#include "gui/input.hpp"
#include "gui/platform/window.hpp"

namespace saccade::gui {

/// Shows the snapshot's `output` and nothing else. It has an OpenGL context of its own, and every call leaves the main
/// window's current. While it exists, its swaps wait for the screen and the main window's do not, since two waits a
/// frame would halve the rate.
class OutputWindow {
 public:
  /// Throws Error.
  OutputWindow(Window& main, bool allow_interop);
  ~OutputWindow();
  OutputWindow(const OutputWindow&) = delete;
  OutputWindow& operator=(const OutputWindow&) = delete;

  [[nodiscard]] Window& window() { return window_; }

  /// Whether the person has done something that the main window has yet to deal with.
  [[nodiscard]] bool has_events() const { return is_stale_ || is_closed_ || !chords_.empty(); }
  [[nodiscard]] bool is_closed() const { return is_closed_; }

  /// Acts on its own keys, and returns those that are the main window's: Space and the numbers.
  [[nodiscard]] std::vector<Chord> take_keys();

  /// It is black without a picture. It draws only what is new. Throws Error.
  void show(const std::shared_ptr<const workbench::Snapshot>& picture);

 private:
  static OutputWindow& of(GLFWwindow* window);

  Window& main_;
  Window window_;
  bool allow_interop_;
  std::optional<gl::LayerRenderer> renderer_;
  std::shared_ptr<const workbench::Snapshot> shown_;
  std::vector<Chord> chords_;
  bool is_stale_ = true;
  bool is_closed_ = false;
};

}  // namespace saccade::gui
