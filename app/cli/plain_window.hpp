#pragma once

#include <cstdint>
#include <memory>
#include <saccade/image.hpp>
#include <saccade/track.hpp>
#include <string>
#include <vector>

namespace saccade {

/// A window of X11, which needs no OpenGL. Use it from the main thread only.
class PlainWindow {
 public:
  enum class Key : std::uint8_t { none, accept, cancel };

  virtual ~PlainWindow() = default;

  virtual void set_title(const std::string& title) = 0;

  /// Takes a BGR picture on the host, and shows it shrunk to fit the screen.
  virtual void show(const Image& picture, double pixel_aspect) = 0;

  /// Handles events for about this long. Enter and Space accept; Esc, Q and closing the window cancel.
  [[nodiscard]] virtual Key poll(int milliseconds) = 0;

  /// While on, a drag draws a box and Backspace takes the last one back. Turning it off forgets the boxes.
  virtual void allow_drawing(bool on) = 0;

  /// In the picture's pixels, with the one being drawn.
  [[nodiscard]] virtual std::vector<Box> boxes() const = 0;
};

/// Throws InputError if there is no display.
[[nodiscard]] std::unique_ptr<PlainWindow> open_plain_window();

}  // namespace saccade
