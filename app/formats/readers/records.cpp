#include "formats/readers/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "common/text.hpp"
#include "formats/readers/track_builder.hpp"

namespace saccade {

char RecordReader::likely_separator() const {
  const std::string_view next = trimmed(rest_.substr(0, rest_.find('\n')));
  const auto count = [&](char letter) { return std::ranges::count(next, letter); };
  // Decimal commas may outnumber the separators.
  for (const char separator : {'\t', ';', '|', ','}) {
    if (count(separator) >= 4) return separator;
  }
  return ' ';
}

Record RecordReader::next(char separator) {
  constexpr std::size_t max_record_bytes = 10'000;
  line_ = next_line_;
  Record cells(1);
  bool quoted = false;
  std::size_t at = 0;
  for (; at < rest_.size() && (quoted || rest_[at] != '\n'); ++at) {
    if (at == max_record_bytes) throw InputError(fmt::format("it is over {} bytes long", max_record_bytes));
    const char letter = rest_[at];
    if (letter == '\n') ++next_line_;
    if (letter == '"' && quoted && rest_.substr(at + 1).starts_with('"')) {
      cells.back() += rest_[++at];
    } else if (letter == '"' && (quoted || trimmed(cells.back()).empty())) {
      quoted = !quoted;
    } else if (letter == separator && !quoted) {
      if (separator != ' ' || !cells.back().empty()) cells.emplace_back();
    } else {
      cells.back() += letter;
    }
  }
  if (quoted) throw InputError("a quote is never closed");
  rest_.remove_prefix(std::min(at + 1, rest_.size()));
  ++next_line_;
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::string in_lower_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return text;
}

std::string with_decimal_point(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  return cell;
}

int whole_cell(const std::string& cell, const char* what, int least, int most) {
  if (cell.size() > 4 && cell.ends_with("000") && !std::isdigit(static_cast<unsigned char>(cell[cell.size() - 4]))) {
    throw InputError(fmt::format("{} is '{:.30}'; write it in digits alone", what, printable(cell)));
  }
  return whole_number_in(with_decimal_point(cell), what, least, most);
}

}  // namespace saccade
