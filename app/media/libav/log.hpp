#pragma once

#include <string>

namespace saccade::av {

/// Keeps libav, also inside OpenCV, from printing: its messages are many, and may hold passwords.
void capture_log();

/// The latest error that libav logged on this thread since the previous call, or nothing.
[[nodiscard]] std::string take_logged_error();

}  // namespace saccade::av
