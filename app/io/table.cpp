#include "io/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <saccade/errors.hpp>

#include "io/text.hpp"

namespace saccade {

Record TableReader::next() {
  if (!keeps_separator_) separator_ = likely_separator();
  Record cells = take(separator_);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

/// Of those that give three cells or more, the one that gives the most numbers. So decimal commas, which may outnumber
/// the separators, do not count as such.
char TableReader::likely_separator() const {
  const std::string_view line = rest_.substr(0, rest_.find('\n'));
  char best = ' ';
  std::ptrdiff_t most_numbers = -2;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    if (line.find(separator) == std::string_view::npos) continue;
    try {
      const Record cells = TableReader(*this).take(separator);
      std::ptrdiff_t numbers = cells.size() >= 3 ? count_numbers(cells) : -1;
      // Between blanks, "1,5" may as well be a point's two coordinates.
      if (separator == ' ' && numbers > 0 && line.find(',') != std::string_view::npos &&
          line.find('"') == std::string_view::npos) {
        numbers =
            std::ranges::count_if(cells, [](const std::string& cell) { return number<double>(cell).has_value(); });
      }
      // Blanks part the words of a title too, which a date gives numbers and a spreadsheet pads with separators.
      const bool may_be_prose =
          separator == ' ' && most_numbers >= 0 && (2 * numbers <= std::ssize(cells) || line.ends_with(best));
      if (numbers <= most_numbers || may_be_prose) continue;
      best = separator;
      most_numbers = numbers;
    } catch (const InputError&) {
      continue;  // Quotes may pair up only with the right separator.
    }
  }
  return best;
}

Record TableReader::take(char separator) {
  line_ = next_line_;
  Record cells(1);
  bool quoted = false;
  std::size_t at = 0;
  for (; at < rest_.size() && (quoted || rest_[at] != '\n'); ++at) {
    if (at == max_record_bytes_) throw InputError(fmt::format("it is over {} bytes long", max_record_bytes_));
    const char letter = rest_[at];
    if (letter == '\n') ++next_line_;
    if (letter == '"' && quoted && rest_.substr(at + 1).starts_with('"')) {
      cells.back() += rest_[++at];
    } else if (letter == '"' && (quoted || trimmed(cells.back()).empty())) {
      quoted = !quoted;
    } else if (!quoted && (letter == separator || (separator == ' ' && letter == '\t'))) {
      if (separator != ' ' || !cells.back().empty()) cells.emplace_back();
    } else {
      cells.back() += letter;
    }
  }
  if (quoted) throw InputError("a quote is never closed");
  rest_.remove_prefix(std::min(at + 1, rest_.size()));
  ++next_line_;
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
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

std::optional<double> cell_value(const std::string& cell) { return number<double>(with_decimal_point(cell)); }

std::ptrdiff_t count_numbers(const Record& cells) {
  return std::ranges::count_if(cells, [](const std::string& cell) { return cell_value(cell).has_value(); });
}

float number_in(std::string_view text, std::string_view what) {
  constexpr float most = 1e6;
  const std::optional<float> value = number<float>(text);
  if (value && std::abs(*value) <= most) return *value;
  throw InputError(fmt::format("{} is '{:.30}', not a number up to {}", what, printable(text), most));
}

int whole_number_in(std::string_view text, std::string_view what, int least, int most) {
  const std::optional<double> value = number<double>(text);
  if (value && *value >= least && *value <= most && *value == std::floor(*value)) return static_cast<int>(*value);
  throw InputError(fmt::format("{} is '{:.30}', not a whole number from {} to {}", what, printable(text), least, most));
}

int whole_cell(const std::string& cell, const char* what, int least, int most) {
  if (cell.size() > 4 && cell.ends_with("000") && !std::isdigit(static_cast<unsigned char>(cell[cell.size() - 4]))) {
    throw InputError(fmt::format("{} is '{:.30}'; write it in digits alone", what, printable(cell)));
  }
  return whole_number_in(with_decimal_point(cell), what, least, most);
}

}  // namespace saccade
