#pragma once

#include "workbench/work.hpp"

namespace saccade::workbench {

/// Applies the person's edits, and does the tracking that they ask for or make necessary.
class Editing {
 public:
  explicit Editing(Work& work) : work_(work) {}

  void handle(const project::Command& command);
  void handle(const Draw& draw);
  void handle(const Pick& pick);
  void handle(const Preview& preview);
  void handle(const ImportTracks& request);
  void handle(const FindTargets& request);
  void handle(const TrackClip& request);
  void handle(const TrackBothWays&);
  void handle(const StartAgain& request);

  /// Tracks one frame of the jobs, if there are any.
  void work();
  void describe(Snapshot& snapshot) const;

  /// How many commands the person has given, and how many of them may have changed rows.
  [[nodiscard]] std::uint64_t commands() const { return commands_; }
  [[nodiscard]] std::uint64_t row_edits() const { return row_edits_; }

 private:
  /// A keyframe whose rows are being tracked again.
  struct PendingCorrection {
    TargetId target;
    int frame;
    project::Target before;
  };

  void catch_up();
  void report_correction();
  void report_found() const;

  Work& work_;
  std::optional<PendingCorrection> pending_correction_;
  std::optional<Correction> correction_;
  std::uint64_t commands_ = 0;
  std::uint64_t row_edits_ = 0;
};

}  // namespace saccade::workbench
