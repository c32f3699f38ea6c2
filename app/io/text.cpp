#include "io/text.hpp"

#include <unicode/uniset.h>
#include <unicode/unistr.h>

#include <algorithm>

namespace saccade {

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
  UErrorCode status = U_ZERO_ERROR;
  static const icu::UnicodeSet unwanted(uR"([[[:Cc:]\x{FFFE}\x{FFFF}]-[\x09\x0A\x0D]])", status);
  icu::UnicodeString letters = icu::UnicodeString::fromUTF8(text);
  for (int at = 0; at < letters.length(); ++at) {
    if (unwanted.contains(letters[at]) != 0) letters.setCharAt(at, u'\uFFFD');
  }
  std::string result;
  return letters.toUTF8String(result);
}

std::string counted(std::int64_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

std::uint64_t fnv_hash(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100000001b3;
  return hash;
}

}  // namespace saccade
