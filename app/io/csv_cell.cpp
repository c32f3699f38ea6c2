#include "io/csv_cell.hpp"

#include <algorithm>
#include <array>

#include "io/text.hpp"

namespace saccade {
namespace {

/// Whether the word may stand in a number, a sum of money, a date or a time: 1e5, €5, mar 3, 5 pm.
bool is_part_of_value(std::string_view word, bool after_digit) {
  constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                    "may",       "june",     "july",     "august",
                                                    "september", "october",  "november", "december"};
  constexpr std::array<std::string_view, 3> currencies{"€", "£", "¥"};
  constexpr std::array<std::string_view, 7> suffixes{"e", "t", "z", "a", "p", "am", "pm"};
  const auto is_month = [&](std::string_view month) { return word.size() >= 3 && month.starts_with(word); };
  return std::ranges::any_of(months, is_month) || std::ranges::count(currencies, word) > 0 ||
         (after_digit && std::ranges::count(suffixes, word) > 0);
}

/// Whether a spreadsheet would turn the text into a value.
bool looks_like_value(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  if (text == "true" || text == "false" || text == "#n/a") return true;
  const std::size_t first_digit = text.find_first_of("0123456789");
  if (first_digit == std::string::npos) return false;
  return std::ranges::all_of(split(text, "0123456789 .,:/+-%$()'"), [&](std::string_view word) {
    return word.empty() || is_part_of_value(word, word.data() > &text[first_digit]);
  });
}

}  // namespace

std::string csv_cell(std::string_view raw) {
  std::string text = printable(raw);
  if (const std::string_view bare = trimmed(text);
      bare.find_first_of("=+-@'") == 0 || looks_like_value(std::string(bare)))
    text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace saccade
