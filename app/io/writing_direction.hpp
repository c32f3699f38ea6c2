#pragma once

#include <string>

namespace saccade {

/// One line of UTF-8 text as it is to be drawn, letter by letter from left to right. Hebrew and Arabic are turned round
/// by Unicode's bidirectional algorithm, and Arabic letters get the forms in which they join.
[[nodiscard]] std::string in_drawing_order(const std::string& line);

}  // namespace saccade
