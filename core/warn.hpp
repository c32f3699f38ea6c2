#pragma once

#include <functional>

#include "core/message.hpp"

namespace saccade {

/// Receives one line for the person, about something that was survived. It may be called from any thread.
using Warn = std::function<void(const Message&)>;

inline void ignore_warning(const Message& /*message*/) {}

}  // namespace saccade
