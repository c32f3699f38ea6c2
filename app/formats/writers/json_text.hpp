#pragma once

#include <nlohmann/json.hpp>

#include "io/text.hpp"

namespace saccade {

/// A JSON string of the printable text. Python and YAML read it as the same text.
[[nodiscard]] inline std::string json_text(std::string_view text) { return nlohmann::json(printable(text)).dump(); }

}  // namespace saccade
