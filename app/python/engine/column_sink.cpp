#include "column_sink.hpp"

#include <algorithm>
#include <limits>

#include "io/text.hpp"

namespace saccade::python {

ColumnSink::ColumnSink(const TrackFileOptions& options) : rows_(options) {
  const std::vector<std::string> all = columns();
  name_column_ = std::ranges::find(all, "name") - all.begin();
}

void ColumnSink::add(const Frame& frame, std::span<const Observation> rows) {
  for (const Observation& row : rows) {
    const auto [name, is_new] = name_places_.try_emplace(row.id, names_.size());
    if (is_new) names_.push_back(row.name);
    const std::size_t first = cells_.size();
    std::string line;
    rows_.append(line, frame.index, frame.time_s, row, {});
    line.pop_back();
    for (const std::string_view cell : split(line, ",")) {
      cells_.push_back(cell == state_name(row.state)
                           ? static_cast<double>(row.state)
                           : number<double>(cell).value_or(std::numeric_limits<double>::quiet_NaN()));
    }
    cells_[first + name_column_] = static_cast<double>(name->second);
  }
}

}  // namespace saccade::python
