#pragma once

#include <functional>
#include <string>

namespace saccade {

/// Receives one line for the person, about something that was survived. It may be called from any thread.
using Warn = std::function<void(const std::string&)>;

inline void ignore_warning(const std::string& /*message*/) {}

}  // namespace saccade
