#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace saccade {

inline constexpr std::string_view blanks = " \t\r\n";

[[nodiscard]] std::string_view trimmed(std::string_view text, std::string_view unwanted = blanks);

/// Keeps empty fields, so that a missing one is noticed.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Valid UTF-8, with U+FFFD for each broken sequence and for each control code but tabs and line ends.
[[nodiscard]] std::string printable(std::string_view text);

/// "1 frame" or "2 frames", for a noun whose plural takes an s.
[[nodiscard]] std::string counted(std::int64_t count, std::string_view noun);

/// 64-bit FNV-1a, which is the same in every build.
[[nodiscard]] std::uint64_t fnv_hash(std::string_view bytes);

/// The number that `text` holds and nothing but blanks besides, whatever the locale.
template <class Number>
[[nodiscard]] std::optional<Number> number(std::string_view text) {
  text = trimmed(text);
  Number value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

}  // namespace saccade
