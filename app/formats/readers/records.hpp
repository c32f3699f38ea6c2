#pragma once

#include <string>
#include <string_view>
#include <vector>

// The cells of tables, as spreadsheets save them. Failures throw InputError.
namespace saccade {

using Record = std::vector<std::string>;

/// Cuts text into records of cells. A cell in quotes may hold separators, doubled quotes and line ends.
class RecordReader {
 public:
  explicit RecordReader(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] int line() const { return line_; }

  /// By the next line, if that has five cells or more.
  [[nodiscard]] char likely_separator() const;

  /// Without the empty cells at its end.
  Record next(char separator);

 private:
  std::string_view rest_;
  int line_ = 0;
  int next_line_ = 1;
};

[[nodiscard]] std::string in_lower_case(std::string text);
[[nodiscard]] std::string with_decimal_point(std::string cell);

/// Refuses "2,000" and "2.000", which may mean two or two thousand.
[[nodiscard]] int whole_cell(const std::string& cell, const char* what, int least, int most);

}  // namespace saccade
