#pragma once

#include "formats/csv_rows.hpp"
#include "run/sinks/sink.hpp"

namespace saccade::python {

/// Keeps the cells of the CSV as numbers. They come from its text, so they are rounded just as the file's are.
class ColumnSink final : public Sink {
 public:
  explicit ColumnSink(const TrackFileOptions& options);

  void add(const Frame& frame, std::span<const Observation> rows) override;

  [[nodiscard]] std::vector<std::string> columns() const { return rows_.columns(); }
  /// Row after row. A state is its place in state_names, a name its place in names(), and an empty cell is NaN.
  [[nodiscard]] const std::vector<double>& cells() const { return cells_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

 private:
  CsvRows rows_;
  std::size_t name_column_ = 0;
  std::vector<double> cells_;
  std::vector<std::string> names_;
  std::map<TargetId, std::size_t> name_places_;
};

}  // namespace saccade::python
