#pragma once

#include "library/pipeline.hpp"
#include "run/frame_store.hpp"

namespace saccade::project {

/// A found target that is to be tracked back.
struct Lead {
  TargetId id = 0;
  int frame = 0;  ///< It was detected here,
  Box box;
  int first = 0;        ///< and cannot be earlier than this.
  int wary_before = 0;  ///< Before this frame the detector has missed it.
  /// A cover reaches that frame in any case, believes the tracker beyond it, and does not shrink with its box.
  bool is_for_cover = false;
};

/// Whether another target has that place on that frame.
using IsTaken = std::function<bool(const Observation& row, int frame)>;

/// The rows of each lead, from the frame before its detection backwards, up to the last that is sure. A track ends once
/// it is lost, stays doubtful, or comes to a place that is taken. `pipeline` has no targets, before or after.
[[nodiscard]] std::vector<std::vector<Observation>> track_back(std::span<const Lead> leads, Pipeline& pipeline,
                                                               FrameStore& frames, const IsTaken& is_taken);

}  // namespace saccade::project
