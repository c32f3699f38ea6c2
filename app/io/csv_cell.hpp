#pragma once

#include <string>
#include <string_view>

namespace saccade {

/// Text that stays text. A spreadsheet runs a formula and converts a value, quoted or not, and may split cells at
/// semicolons and tabs. A leading apostrophe gets another, so that a script can always take one off.
[[nodiscard]] std::string csv_cell(std::string_view raw);

}  // namespace saccade
