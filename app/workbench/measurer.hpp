#pragma once

#include "measure/mark_maker.hpp"
#include "run/camera_scan.hpp"
#include "run/executor.hpp"
#include "workbench/snapshot.hpp"

namespace saccade::workbench {

/// The measurements of a project as it changes. They are made anew from all rows, so a long project gets them less
/// often than every frame.
class Measurer {
 public:
  Measurer(project::Executor& executor, const project::SourceLink& source)
      : executor_(executor), source_(source), scan_(executor.document(), executor.camera()) {}

  [[nodiscard]] project::CameraScan& scan() { return scan_; }
  [[nodiscard]] const project::CameraScan& scan() const { return scan_; }

  /// Lets the camera follow the edits. `at_rest` says that it can be read again, and that no rows are on their way.
  void review(bool at_rest);

  /// Whether recent() would give something else than it last did. The other calls may have measured since.
  [[nodiscard]] bool has_news() const { return is_due() || makings_told_ != makings_; }
  [[nodiscard]] const std::shared_ptr<const measure::Measurements>& recent();
  [[nodiscard]] const measure::Measurements& exact();

  [[nodiscard]] MotionMarks marks_at(int frame, bool exactly, project::FrameStore& frames);

  /// Rises whenever marks_at() may give something else.
  [[nodiscard]] std::uint64_t revision() const { return executor_.revision() + scan_.revision() + makings_; }

 private:
  using Revisions = std::optional<std::pair<std::uint64_t, std::uint64_t>>;

  [[nodiscard]] Revisions revisions() const { return {{executor_.revision(), scan_.revision()}}; }
  [[nodiscard]] bool is_due() const { return made_for_ != revisions() && Clock::now() >= next_time_; }

  project::Executor& executor_;
  const project::SourceLink& source_;
  project::CameraScan scan_;
  std::uint64_t reviewed_ = 0;
  std::shared_ptr<const measure::Measurements> made_;
  Revisions made_for_;
  std::uint64_t makings_ = 0;
  std::uint64_t makings_told_ = 0;
  Clock::time_point next_time_;
  measure::MarkMaker marks_;
};

}  // namespace saccade::workbench
