#pragma once

#include <string>

namespace saccade::gui {

/// Whether the window would get pictures from CUDA by interop, or why not. It opens a hidden window to find out.
[[nodiscard]] std::string interop_status();

}  // namespace saccade::gui
