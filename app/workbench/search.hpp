#pragma once

#include "workbench/footage.hpp"
#include "workbench/snapshot.hpp"
#include "workbench/tracking_jobs.hpp"

namespace saccade::workbench {

/// Has the detector go through a file as a job. The project's commands tell how far it has come, so that it can go on
/// after a stop, also once the project has been opened again.
class Search {
 public:
  Search(project::Executor& executor, TrackingJobs& jobs, Footage& footage, FoveaMode fovea)
      : executor_(executor), jobs_(jobs), footage_(footage), fovea_(fovea) {}

  /// On a file, the targets that were found as these classes before give way. Throws InputError.
  void start(const std::vector<std::string>& classes);

  /// Queues what is left between the in and out points. False if nothing is, or that is queued already.
  bool resume();

  /// Whether a cover that is meant for all who are found may yet lack some of them on this frame.
  [[nodiscard]] bool leaves_bare(int frame) const;

  [[nodiscard]] SearchStatus status() const;

 private:
  [[nodiscard]] project::Range whole_range() const;

  project::Executor& executor_;
  TrackingJobs& jobs_;
  Footage& footage_;
  FoveaMode fovea_;  ///< As it was asked for.
};

}  // namespace saccade::workbench
