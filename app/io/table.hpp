#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The one reader of tables, as spreadsheets save them and people type them. Failures throw InputError.
namespace saccade {

using Record = std::vector<std::string>;

/// Cuts text into records of cells. Tabs, semicolons, bars, commas or blanks part the cells, and a cell in quotes may
/// hold those, doubled quotes and line ends.
class TableReader {
 public:
  explicit TableReader(std::string_view text, std::size_t max_record_bytes = 10'000)
      : rest_(text), max_record_bytes_(max_record_bytes) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  /// Its cells are trimmed, and the empty ones at its end are left out.
  Record next();
  // These two are of the last record. A separator of ' ' stands for any blanks.
  [[nodiscard]] int line() const { return line_; }
  [[nodiscard]] char separator() const { return separator_; }

  /// Says that the last record was the table's own, and no title. Until then each record's separator is guessed anew.
  void keep_separator() { keeps_separator_ = true; }
  [[nodiscard]] bool keeps_separator() const { return keeps_separator_; }

 private:
  [[nodiscard]] char likely_separator() const;
  Record take(char separator);

  std::string_view rest_;
  std::size_t max_record_bytes_;
  char separator_ = ',';
  bool keeps_separator_ = false;
  int line_ = 0;
  int next_line_ = 1;
};

[[nodiscard]] std::string in_lower_case(std::string text);
[[nodiscard]] std::string with_decimal_point(std::string cell);

/// A cell's number, which may have a decimal point or a decimal comma.
[[nodiscard]] std::optional<double> cell_value(const std::string& cell);
[[nodiscard]] std::ptrdiff_t count_numbers(const Record& cells);

/// The number in a cell or an attribute. `what` names it in the error.
[[nodiscard]] float number_in(std::string_view text, std::string_view what);
[[nodiscard]] int whole_number_in(std::string_view text, std::string_view what, int least, int most);
/// The same for a cell. It refuses "2,000" and "2.000", which may mean two or two thousand.
[[nodiscard]] int whole_cell(const std::string& cell, const char* what, int least, int most);

}  // namespace saccade
