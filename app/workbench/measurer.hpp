#pragma once

#include "measure/mark_maker.hpp"
#include "run/camera_scan.hpp"
#include "run/executor.hpp"
#include "workbench/aside.hpp"
#include "workbench/snapshot.hpp"

namespace saccade::workbench {

/// The measurements of a project as it changes. They are made anew from all rows, so a long project gets them less
/// often than every frame, and from another thread.
class Measurer {
 public:
  Measurer(project::Executor& executor, const project::SourceLink& source)
      : executor_(executor), source_(source), scan_(executor.document(), executor.camera()) {}

  [[nodiscard]] project::CameraScan& scan() { return scan_; }
  [[nodiscard]] const project::CameraScan& scan() const { return scan_; }

  /// Lets the camera follow the edits. `at_rest` says that it can be read again, and that no rows are on their way.
  void review(bool at_rest);

  /// Whether recent() would give something else than it last did. The other calls may have measured since.
  [[nodiscard]] bool has_news() const { return is_due() || is_at_hand(making_) || makings_told_ != makings_; }
  [[nodiscard]] bool is_measuring() const { return making_.valid(); }
  /// Null until the first are made.
  [[nodiscard]] const std::shared_ptr<const measure::Measurements>& recent();
  [[nodiscard]] const measure::Measurements& exact();

  [[nodiscard]] MotionMarks marks_at(int frame, bool exactly, project::FrameStore& frames);

  /// Rises whenever marks_at() may give something else.
  [[nodiscard]] std::uint64_t revision() const { return executor_.revision() + scan_.revision() + makings_; }

 private:
  using Revisions = std::optional<std::pair<std::uint64_t, std::uint64_t>>;

  struct Making {
    std::shared_ptr<const measure::Measurements> measurements;
    Revisions revisions;
    Clock::time_point next_time;
  };

  void start();
  void take();
  void catch_up();
  [[nodiscard]] Revisions revisions() const { return {{executor_.revision(), scan_.revision()}}; }
  [[nodiscard]] bool is_due() const {
    return !is_measuring() && made_.revisions != revisions() && Clock::now() >= made_.next_time;
  }

  project::Executor& executor_;
  const project::SourceLink& source_;
  project::CameraScan scan_;
  std::uint64_t reviewed_ = 0;
  std::future<Making> making_;
  Making made_;
  std::uint64_t makings_ = 0;
  std::uint64_t makings_told_ = 0;
  measure::MarkMaker marks_;
};

}  // namespace saccade::workbench
