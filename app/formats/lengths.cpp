#include "formats/lengths.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <saccade/errors.hpp>

#include "document/measuring.hpp"
#include "io/text.hpp"

namespace saccade {
namespace {

struct LengthUnit {
  std::string_view symbol;
  double metres;
  std::string_view spellings;  ///< The others, in the singular.
};

constexpr auto length_units = std::to_array<LengthUnit>({
    {"nm", 1e-9, "nanometre nanometer"},
    {"um", 1e-6, "µm μm micrometre micrometer micron"},
    {"mm", 1e-3, "millimetre millimeter"},
    {"cm", 1e-2, "centimetre centimeter"},
    {"dm", 1e-1, "decimetre decimeter"},
    {"m", 1, "metre meter"},
    {"km", 1e3, "kilometre kilometer"},
    {"in", 0.0254, "inch inche \" ″ ” ''"},
    {"ft", 0.3048, "foot feet ' ′ ’"},
    {"yd", 0.9144, "yard yds"},
    {"mi", 1609.344, "mile"},
});

const LengthUnit& unit_spelled(std::string_view typed) {
  std::string word(trimmed(typed, " \t."));
  for (char& letter : word) letter += letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
  for (const LengthUnit& unit : length_units) {
    const auto is_meant = [&](std::string_view name) { return word == name || word == fmt::format("{}s", name); };
    if (word == unit.symbol || std::ranges::any_of(split(unit.spellings, " "), is_meant)) return unit;
  }
  if (word.empty()) throw InputError("the length needs a unit, such as m, cm or ft");
  throw InputError(fmt::format("'{}' is not a known unit; use nm, um, mm, cm, dm, m, km, in, ft, yd or mi", typed));
}

/// Cuts a number and the word after it off the front of `text`.
std::pair<double, std::string_view> take_amount(std::string_view& text) {
  constexpr std::string_view digits = "0123456789";
  std::size_t end = std::min(text.find_first_not_of("0123456789.,+-eE"), text.size());
  while (end > 0 && (text[end - 1] == 'e' || text[end - 1] == 'E')) --end;
  const std::optional<double> value = typed_number(text.substr(0, end));
  if (!value) throw InputError(fmt::format("'{}' is not a length such as 2.5m", text));
  const std::size_t next = std::min(text.find_first_of(digits, end), text.size());
  const std::string_view word = trimmed(text.substr(end, next - end));
  text.remove_prefix(next);
  return {*value, word};
}

/// The text with plain spaces, and an x for each sign of multiplication.
std::string plainly_typed(std::string_view typed) {
  std::string text(typed);
  for (const auto& [sign, plain] : std::to_array<std::pair<std::string_view, const char*>>(
           {{"\u00A0", " "}, {"\u202F", " "}, {"×", "x"}, {"X", "x"}, {"*", "x"}, {" by ", "x"}})) {
    for (auto at = text.find(sign); at != std::string::npos; at = text.find(sign, at)) {
      text.replace(at, sign.size(), plain);
    }
  }
  return std::string(trimmed(text));
}

std::pair<double, const LengthUnit*> read_length(std::string_view text, const LengthUnit* unless_given = nullptr) {
  std::string_view rest = trimmed(text);
  auto [value, word] = take_amount(rest);
  if (word.empty() && !rest.empty()) throw InputError(fmt::format("'{}' is not a length such as 2.5m", text));
  const LengthUnit& unit = word.empty() && unless_given ? *unless_given : unit_spelled(word);
  if (!rest.empty() && unit.symbol == "ft") {
    const auto [inches, inch_word] = take_amount(rest);
    if (!inch_word.empty() && unit_spelled(inch_word).symbol != "in") throw InputError("only inches can follow feet");
    value += inches / 12;
  }
  if (!rest.empty()) throw InputError(fmt::format("'{}' is not a length such as 2.5m", text));
  if (value <= 0) throw InputError("the length must be above 0");
  if (value < least_length || value > most_length) throw InputError("the length must be from 1e-12 to 1e12");
  return {value, &unit};
}

}  // namespace

std::optional<double> typed_number(std::string_view text) {
  std::string digits(trimmed(text));
  if (digits.starts_with('+')) digits.erase(0, 1);
  if (const std::size_t comma = digits.find(','); comma != std::string::npos) {
    digits[comma] = '.';
    if (comma > 0 && digits.size() == comma + 4 && !digits.starts_with('0') && number<double>(digits)) {
      throw InputError(fmt::format("'{}' is ambiguous: write {} or {}", trimmed(text), digits,
                                   digits.substr(0, comma) + digits.substr(comma + 1)));
    }
  }
  const std::optional<double> value = number<double>(digits);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

Length parse_length(std::string_view text) {
  const auto [value, unit] = read_length(plainly_typed(text));
  return {value, std::string(unit->symbol)};
}

Sides parse_sides(std::string_view text) {
  const std::string plain = plainly_typed(text);
  const std::vector<std::string_view> sides = split(plain, "x");
  if (sides.size() != 2) throw InputError(fmt::format("'{}' is not a size such as 23.77x10.97m", text));
  const auto [height, unit] = read_length(sides[1]);
  const auto [width, own_unit] = read_length(sides[0], unit);
  return {width * (own_unit->metres / unit->metres), height, std::string(unit->symbol)};
}

}  // namespace saccade
