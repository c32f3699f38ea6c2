#pragma once

#include <array>
#include <string>

namespace saccade {

/// UTF-8 text with its accents joined to their letters, and with them apart, as macOS names files. They look the same.
[[nodiscard]] std::array<std::string, 2> accent_spellings(const std::string& text);

}  // namespace saccade
