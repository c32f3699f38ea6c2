#pragma once

#include "gui/geometry.hpp"
#include "support/clips.hpp"

namespace saccade::test {

/// An X server of the test's own, which DISPLAY names while this exists. SACCADE_TEST_DISPLAY names one to use
/// instead, which interop needs: it must be 1280x720, with no window manager.
class Screen {
 public:
  static constexpr int width = 1280;
  static constexpr int height = 720;

  Screen();

  /// Runs xdotool, and returns what it prints.
  std::string xdotool(const Words& arguments) const;

  /// Waits for Saccade's window to show something, and gives it the keyboard.
  void focus_window() const;

  void keys(const std::string& names) const { xdotool(words("key " + names)); }
  void enter(const std::string& text) const {
    xdotool({"type", "--", text});
    keys("Return");
  }
  void drag(gui::Point from, gui::Point to) const;

  /// The bounds of the magenta pixels, with a width of 0 or less if there are none.
  [[nodiscard]] Box magenta() const;
  /// The same, once there are some and they have stopped changing.
  [[nodiscard]] gui::Rect find_magenta() const;

  /// Whether there is light lettering along the top, where no picture reaches.
  [[nodiscard]] bool shows_top_bar() const;

 private:
  [[nodiscard]] std::string rgb_pixels() const;

  ScratchFolder folder_;
  std::optional<Process> server_;
  std::string display_;
};

}  // namespace saccade::test
