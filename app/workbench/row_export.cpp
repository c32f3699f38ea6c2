#include "workbench/row_export.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "workbench/aside.hpp"

namespace saccade::workbench {

RowExport::RowExport(project::Project project, std::unique_ptr<Sink> sink, bool reads_pictures, Complete complete)
    : project_(std::make_unique<project::Project>(std::move(project))),
      sink_(std::move(sink)),
      rows_a_step_(reads_pictures ? 1 : rows_at_once),
      complete_(std::move(complete)) {}

bool RowExport::step() {
  for (std::ptrdiff_t written = 0; written < rows_a_step_;) {
    const std::optional<int> frame = rows_.first_from(last_ + 1);
    if (!frame) {
      complete_(*project_, *sink_, last_);
      return false;
    }
    last_ = *frame;
    const std::vector<Observation> rows = rows_.at(last_);
    sink_->add_without_picture(last_, rows);
    written += std::ssize(rows);
  }
  return true;
}

float RowExport::share_done() const {
  const project::Range& range = project_->document.range;
  const int count = std::max(std::min(range.last, project_->source.frames - 1) - range.first + 1, 1);
  return std::min(static_cast<float>(last_ + 1 - range.first) / static_cast<float>(count), 1.0F);
}

}  // namespace saccade::workbench
