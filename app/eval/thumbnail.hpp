#pragma once

#include <string>

#include "media/frame.hpp"

namespace saccade::eval {

/// A "data:" URL that holds a small JPEG of the frame.
[[nodiscard]] std::string thumbnail_url(const Frame& frame);

}  // namespace saccade::eval
