#include "common/text.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace saccade {
namespace {

/// The bytes of the character that `text` starts with, or 0 if that is malformed or not allowed in XML.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const std::size_t length = std::countl_one(lead);
  if (length == 0) return lead >= ' ' || blanks.find(text.front()) != std::string_view::npos ? 1 : 0;
  if (length == 1 || length > std::min<std::size_t>(4, text.size())) return 0;
  char32_t code = lead & (0x7FU >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return 0;
    code = code << 6 | (next & 0x3F);
  }
  constexpr std::array<char32_t, 5> least{0, 0, 0xA0, 0x800, 0x10000};
  const bool reserved = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
  return code >= least[length] && !reserved ? length : 0;
}

}  // namespace

std::string_view trimmed(std::string_view text, std::string_view unwanted) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(unwanted)));
  return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> fields;
  while (true) {
    const std::size_t end = text.find_first_of(separators);
    fields.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return fields;
    text.remove_prefix(end + 1);
  }
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    result += length > 0 ? text.substr(0, length) : "\uFFFD";
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

std::string escape_markup(std::string_view text) {
  constexpr std::string_view special = "&<>\"'\t\r\n";
  constexpr std::array entities{"&amp;", "&lt;", "&gt;", "&quot;", "&#39;", "&#9;", "&#13;", "&#10;"};
  std::string result;
  for (const char letter : printable(text)) {
    const std::size_t which = special.find(letter);
    result += which < special.size() ? entities[which] : std::string_view(&letter, 1);
  }
  return result;
}

}  // namespace saccade
