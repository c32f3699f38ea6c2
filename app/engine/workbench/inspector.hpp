#pragma once

#include <saccade/primitives.hpp>

#include "engine/workbench/requests.hpp"
#include "engine/workbench/session.hpp"
#include "engine/workbench/snapshot.hpp"
#include "engine/workbench/snapshot_memory.hpp"

namespace saccade::workbench {

/// Gathers the views of the tracker's insides. It changes no row, and no tracker that makes rows.
class Inspector {
 public:
  Inspector(Session& session, SnapshotMemory& memory);

  [[nodiscard]] Insight inspect(const Inspect& wanted, const Picture& picture, FrameStore& frames);

  /// The rows have been edited, so the spare tracker must start afresh.
  void reset() { spare_.move_to(0, 1); }

 private:
  void look_again(const std::vector<TargetId>& targets, const Frame& frame, FrameStore& frames);
  void search_again(TargetId target, const Frame& frame);
  void collect(Crew& crew, TargetId target, const Inspect& wanted, Insight& insight);
  void add_motion(const Frame& frame, const Frame& previous, Insight& insight);

  Session& session_;
  SnapshotMemory& memory_;
  Crew spare_;
  std::optional<Primitives> primitives_;
  std::array<std::vector<std::uint8_t>, 2> shrunk_;
};

}  // namespace saccade::workbench
