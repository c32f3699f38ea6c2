#include "document/row_sweep.hpp"

#include <algorithm>

namespace saccade::project {

RowSweep::RowSweep(const Document& document) : document_(document) {
  for (const auto& [id, target] : document.targets) next_rows_.emplace(-1, id);
}

std::vector<Observation> RowSweep::at(int frame) {
  move_to(frame);
  std::vector<Observation> rows;
  for (const auto& [next, id] : next_rows_) {
    if (next != frame) break;
    rows.push_back(document_.targets.at(id).observation_at(frame));
  }
  return rows;
}

std::optional<int> RowSweep::first_from(int frame) {
  move_to(std::max(frame, document_.range.first));
  if (next_rows_.empty() || next_rows_.begin()->first > document_.range.last) return std::nullopt;
  return next_rows_.begin()->first;
}

void RowSweep::move_to(int frame) {
  while (!next_rows_.empty() && next_rows_.begin()->first < frame) {
    auto entry = next_rows_.extract(next_rows_.begin());
    const std::optional<int> next = document_.targets.at(entry.value().second).rows.first_from(frame);
    if (!next) continue;
    entry.value().first = *next;
    next_rows_.insert(std::move(entry));
  }
}

}  // namespace saccade::project
