#include "gui/panels/lane_columns.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace saccade::gui {

std::span<const LaneColumns::Column> LaneColumns::of(const project::FrameMap<Observation>& rows, const TimeAxis& axis) {
  if (std::exchange(axis_, axis) != axis) {
    rows_ = {};
    columns_.clear();
  }
  const std::optional<std::pair<int, int>> changed = rows.span_unlike(rows_);
  if (!changed) return columns_;
  rows_ = rows;
  const auto left_of = [&](int frame) { return std::floor(axis.x_of(frame)); };
  int first = std::max(changed->first, axis.first_frame()), last = std::min(changed->second, axis.last_frame());
  if (first > last) return columns_;
  while (first > axis.first_frame() && left_of(first - 1) == left_of(first)) --first;
  while (last < axis.last_frame() && left_of(last + 1) == left_of(last)) ++last;

  std::vector<Column> fresh;
  rows.for_each(first, last, [&](int frame, const Observation& row) {
    const float left = left_of(frame);
    if (fresh.empty() || fresh.back().left != left) fresh.push_back({left, left, row.state, row.confidence});
    Column& column = fresh.back();
    column = {left, std::max(left_of(frame + 1), left + 1), std::max(column.state, row.state),
              std::min(column.confidence, row.confidence)};
  });
  const auto place = columns_.erase(std::ranges::lower_bound(columns_, left_of(first), {}, &Column::left),
                                    std::ranges::upper_bound(columns_, left_of(last), {}, &Column::left));
  columns_.insert(place, fresh.begin(), fresh.end());
  return columns_;
}

}  // namespace saccade::gui
