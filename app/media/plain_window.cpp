#include "media/plain_window.hpp"

#include <saccade/errors.hpp>

#include "io/plugin.hpp"

namespace saccade {

std::unique_ptr<PlainWindow> open_plain_window() {
  const auto open = plugin_symbol("highgui", "saccade_open_plain_window");
  std::unique_ptr<PlainWindow> window(reinterpret_cast<decltype(&saccade_open_plain_window)>(open)());
  if (!window) throw InputError("--select and --preview need a display, and none can be opened");
  return window;
}

}  // namespace saccade
