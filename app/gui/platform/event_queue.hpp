#pragma once

#include <array>
#include <cstdint>
#include <deque>

#include "gui/input.hpp"
#include "gui/platform/window.hpp"

namespace saccade::gui {

/// That of one of GLFW's key events, unless no shortcut can use it.
[[nodiscard]] std::optional<Chord> chord_of(int key, int scancode, int modifiers);

/// Collects a window's events and deals them out, one press or release a frame, so that none is missed or seen out of
/// order however quickly they come and however slowly frames are drawn.
class EventQueue {
 public:
  /// Takes over the window's callbacks and its user pointer.
  explicit EventQueue(GLFWwindow* window);
  ~EventQueue();
  EventQueue(const EventQueue&) = delete;
  EventQueue& operator=(const EventQueue&) = delete;

  /// Whether a frame would get any event. With `hold_presses`, keys and buttons wait, and what follows them too.
  [[nodiscard]] bool has_events(bool hold_presses) const;

  /// Passes the next frame's events to Dear ImGui, and returns them. Call it just before ImGui::NewFrame.
  [[nodiscard]] Input deal(const DisplayScale& scale, bool hold_presses);

 private:
  struct Event {
    enum class Kind : std::uint8_t { move, button, key, character, wheel, drop, close, redraw };
    Kind kind;
    int code = 0;
    int action = 0;
    int modifiers = 0;
    int scancode = 0;
    Point amount{};
    std::string path{};

    [[nodiscard]] bool is_press() const;
  };

  static void add(GLFWwindow* window, Event event);

  /// Returns whether the event ends the frame's share.
  bool apply(const Event& event, Input& input);
  bool apply_key(const Event& event, Input& input);

  GLFWwindow* window_;
  std::deque<Event> events_;
  Point cursor_{-FLT_MAX, -FLT_MAX};
  std::array<bool, 3> buttons_{};
};

}  // namespace saccade::gui
