#pragma once

#include <functional>
#include <memory>

#include "document/row_sweep.hpp"
#include "run/sinks/sink.hpp"

namespace saccade::workbench {

/// An export of tracks or masks. It goes in steps between other work, on a copy of the project.
class RowExport {
 public:
  /// Finishes the sink, and is told the last frame that it took.
  using Complete = std::function<void(const project::Project&, Sink&, int last)>;

  /// A sink that `reads_pictures` takes one frame a step.
  RowExport(project::Project project, std::unique_ptr<Sink> sink, bool reads_pictures, Complete complete);

  /// Writes the next tracked frames. If those were the last, it completes the export and returns false.
  bool step();
  [[nodiscard]] float share_done() const;

 private:
  std::unique_ptr<const project::Project> project_;  ///< It stays in its place, for `rows_`.
  project::RowSweep rows_{project_->document};
  std::unique_ptr<Sink> sink_;
  int rows_a_step_;
  Complete complete_;
  int last_ = project_->document.range.first - 1;
};

}  // namespace saccade::workbench
