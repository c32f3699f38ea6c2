#include "gui/platform/event_queue.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>

#include <cctype>

namespace saccade::gui {
namespace {

constexpr std::array<std::pair<int, int>, 15> named_keys{{{GLFW_KEY_SPACE, ' '},
                                                          {GLFW_KEY_ESCAPE, key::escape},
                                                          {GLFW_KEY_ENTER, key::enter},
                                                          {GLFW_KEY_KP_ENTER, key::enter},
                                                          {GLFW_KEY_TAB, key::tab},
                                                          {GLFW_KEY_LEFT, key::left},
                                                          {GLFW_KEY_RIGHT, key::right},
                                                          {GLFW_KEY_UP, key::up},
                                                          {GLFW_KEY_DOWN, key::down},
                                                          {GLFW_KEY_HOME, key::home},
                                                          {GLFW_KEY_END, key::end},
                                                          {GLFW_KEY_DELETE, key::erase},
                                                          {GLFW_KEY_F1, key::f1},
                                                          {GLFW_KEY_F2, key::f2},
                                                          {GLFW_KEY_F11, key::f11}}};

/// 0 for a key that no shortcut can use. In a layout without Latin letters, a key has its letter of the US layout.
int chord_key(int glfw_key, int scancode) {
  for (const auto& [theirs, ours] : named_keys) {
    if (theirs == glfw_key) return ours;
  }
  // By their places, since some layouts have the digits under Shift.
  if (glfw_key >= GLFW_KEY_0 && glfw_key <= GLFW_KEY_9) return '0' + glfw_key - GLFW_KEY_0;
  if (glfw_key >= GLFW_KEY_KP_0 && glfw_key <= GLFW_KEY_KP_9) return '0' + glfw_key - GLFW_KEY_KP_0;
  const char* name = glfwGetKeyName(glfw_key, scancode);
  if (name && name[0] != 0 && name[1] == 0) return std::toupper(static_cast<unsigned char>(name[0]));
  return glfw_key >= GLFW_KEY_A && glfw_key <= GLFW_KEY_Z ? glfw_key : 0;
}

/// Later backends ask GLFW which modifiers are down now, which may be long after the event. X11 gives an event the
/// modifiers from before it, so a modifier's own key counts by its action.
void restore_modifiers([[maybe_unused]] int key, [[maybe_unused]] int action, [[maybe_unused]] int modifiers) {
#if IMGUI_VERSION_NUM >= 18900
  const auto restore = [&](ImGuiKey modifier, int bit, int left, int right) {
    ImGui::GetIO().AddKeyEvent(modifier, key == left || key == right ? action != GLFW_RELEASE : (modifiers & bit) != 0);
  };
  restore(ImGuiMod_Ctrl, GLFW_MOD_CONTROL, GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL);
  restore(ImGuiMod_Shift, GLFW_MOD_SHIFT, GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT);
  restore(ImGuiMod_Alt, GLFW_MOD_ALT, GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT);
  restore(ImGuiMod_Super, GLFW_MOD_SUPER, GLFW_KEY_LEFT_SUPER, GLFW_KEY_RIGHT_SUPER);
#endif
}

Point point_of(double x, double y) { return {static_cast<float>(x), static_cast<float>(y)}; }

}  // namespace

std::optional<Chord> chord_of(int key, int scancode, int modifiers) {
  const Chord chord{chord_key(key, scancode), (modifiers & GLFW_MOD_CONTROL) != 0, (modifiers & GLFW_MOD_SHIFT) != 0};
  return chord.key != 0 && (modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER)) == 0 ? std::optional(chord) : std::nullopt;
}

EventQueue::EventQueue(GLFWwindow* window) : window_(window) {
  using enum Event::Kind;
  glfwSetWindowUserPointer(window, this);
  glfwSetCursorPosCallback(window,
                           [](GLFWwindow* w, double x, double y) { add(w, {.kind = move, .amount = point_of(x, y)}); });
  glfwSetScrollCallback(window,
                        [](GLFWwindow* w, double x, double y) { add(w, {.kind = wheel, .amount = point_of(x, y)}); });
  glfwSetMouseButtonCallback(window, [](GLFWwindow* w, int code, int action, int) { add(w, {button, code, action}); });
  glfwSetKeyCallback(window, [](GLFWwindow* w, int code, int scancode, int action, int modifiers) {
    add(w, {Event::Kind::key, code, action, modifiers, scancode});
  });
  glfwSetCharCallback(window, [](GLFWwindow* w, unsigned code) { add(w, {character, static_cast<int>(code)}); });
  glfwSetDropCallback(window, [](GLFWwindow* w, int count, const char** paths) {
    if (count > 0) add(w, {.kind = drop, .path = paths[0]});
  });
  glfwSetWindowCloseCallback(window, [](GLFWwindow* w) { add(w, {Event::Kind::close}); });
  glfwSetWindowRefreshCallback(window, [](GLFWwindow* w) { add(w, {redraw}); });
  glfwSetFramebufferSizeCallback(window, [](GLFWwindow* w, int, int) { add(w, {redraw}); });
  double x = 0, y = 0;
  glfwGetCursorPos(window, &x, &y);
  cursor_ = point_of(x, y);
  // Otherwise the backend of later versions reads the cursor itself, ahead of this queue.
  ImGui_ImplGlfw_CursorEnterCallback(window, GLFW_TRUE);
}

EventQueue::~EventQueue() { glfwSetWindowUserPointer(window_, nullptr); }

bool EventQueue::Event::is_press() const {
  return (kind == Kind::key || kind == Kind::button) && action != GLFW_RELEASE;
}

bool EventQueue::has_events(bool hold_presses) const {
  return !events_.empty() && !(hold_presses && events_.front().is_press());
}

Input EventQueue::deal(const DisplayScale& scale, bool hold_presses) {
  Input input;
  for (bool moved = false, typed = false, enough = false; !enough && has_events(hold_presses); events_.pop_front()) {
    const Event& event = events_.front();
    // A control learns that the pointer is over it a frame before it can be pressed.
    if (moved && event.kind == Event::Kind::button) break;
    // Dear ImGui drops the letters of a frame that ends with Ctrl down.
    const bool is_control = event.code == GLFW_KEY_LEFT_CONTROL || event.code == GLFW_KEY_RIGHT_CONTROL;
    if (typed && event.kind == Event::Kind::key && is_control) break;
    moved |= event.kind == Event::Kind::move;
    typed |= event.kind == Event::Kind::character;
    enough = apply(event, input);
  }
  input.pointer = scale.to_points(cursor_);
  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 18700
  io.ConfigInputTrickleEventQueue = false;
  io.AddMousePosEvent(input.pointer.x, input.pointer.y);
  for (int i = 0; i < std::ssize(buttons_); ++i) io.AddMouseButtonEvent(i, buttons_[i]);
#else
  io.MousePos = input.pointer;
  std::ranges::copy(buttons_, std::begin(io.MouseDown));
#endif
  return input;
}

void EventQueue::add(GLFWwindow* window, Event event) {
  auto* queue = static_cast<EventQueue*>(glfwGetWindowUserPointer(window));
  // A held key must not run on after it is let go.
  if (!queue || (event.kind == Event::Kind::key && event.action == GLFW_REPEAT && !queue->events_.empty())) return;
  queue->events_.push_back(std::move(event));
}

bool EventQueue::apply(const Event& event, Input& input) {
  switch (event.kind) {
    case Event::Kind::move:
      cursor_ = event.amount;
      return false;
    case Event::Kind::button:
      if (event.code < std::ssize(buttons_)) buttons_[event.code] = event.action == GLFW_PRESS;
      return true;
    case Event::Kind::key:
      return apply_key(event, input);
    case Event::Kind::character:
      ImGui_ImplGlfw_CharCallback(window_, event.code);
      return false;
    case Event::Kind::wheel:
      ImGui_ImplGlfw_ScrollCallback(window_, event.amount.x, event.amount.y);
      return false;
    case Event::Kind::drop:
      input.dropped_files.push_back(event.path);
      return true;
    case Event::Kind::close:
      input.close_requested = true;
      return true;
    case Event::Kind::redraw:
      break;
  }
  return false;
}

bool EventQueue::apply_key(const Event& event, Input& input) {
  ImGui_ImplGlfw_KeyCallback(window_, event.code, event.scancode, event.action, event.modifiers);
  restore_modifiers(event.code, event.action, event.modifiers);
  if (const std::optional<Chord> chord = chord_of(event.code, event.scancode, event.modifiers)) {
    const bool repeats = chord->key >= key::left && chord->key <= key::down;
    if (event.action == GLFW_PRESS || (event.action == GLFW_REPEAT && repeats)) input.chords.push_back(*chord);
  }
  // Typed text needs no frame of its own for each letter.
  const bool types =
      event.code >= GLFW_KEY_SPACE && event.code <= GLFW_KEY_WORLD_2 && (event.modifiers & GLFW_MOD_CONTROL) == 0;
  return !(types && (ImGui::GetIO().WantTextInput || event.action == GLFW_RELEASE));
}

}  // namespace saccade::gui
