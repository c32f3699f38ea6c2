#pragma once

#include <saccade/primitives.hpp>

#include "run/executor.hpp"
#include "workbench/requests.hpp"
#include "workbench/snapshot.hpp"
#include "workbench/snapshot_memory.hpp"

namespace saccade::workbench {

/// Gathers the views of the tracker's insides. It changes no row, and no tracker that makes rows.
class Inspector {
 public:
  Inspector(project::Executor& executor, SnapshotMemory& memory);

  [[nodiscard]] Insight inspect(const Inspect& wanted, const Picture& picture, project::FrameStore& frames);

  /// The rows have been edited, so the spare tracker must start afresh.
  void reset() { spare_.move_to(0, 1); }

 private:
  void track_again(const std::vector<TargetId>& targets, const Frame& frame, project::FrameStore& frames);
  void search_again(TargetId target, const Frame& frame);
  void collect(project::TargetGroup& group, TargetId target, const Inspect& wanted, Insight& insight);
  void add_motion(const Frame& frame, const Frame& previous, Insight& insight);

  project::Executor& executor_;
  SnapshotMemory& memory_;
  project::TargetGroup spare_;
  std::optional<Primitives> primitives_;
  std::array<std::vector<std::uint8_t>, 2> shrunk_;
};

}  // namespace saccade::workbench
