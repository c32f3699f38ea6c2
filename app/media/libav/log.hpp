#pragma once

#include <string>

namespace saccade::av {

/// Keeps libav from printing: its messages are many, and may hold passwords.
void capture_log();

/// The latest error that libav logged on this thread since the previous call, or nothing.
[[nodiscard]] std::string take_logged_error();

/// Whether libav passed over all or part of a playlist's segment on this thread since the previous call. It tells of
/// that only in its log.
[[nodiscard]] bool take_lost_segment();

}  // namespace saccade::av
