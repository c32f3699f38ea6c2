#pragma once

#include "workbench/snapshot.hpp"
#include "workbench/snapshot_memory.hpp"

namespace saccade::workbench {

/// Keeps the layer of the masks that were last asked for, so that it is made again only when they change.
class MaskPainter {
 public:
  /// Null if there are no masks.
  [[nodiscard]] std::shared_ptr<const MaskLayer> layer(std::span<const Observation> tracks, const PackedMask& preview,
                                                       SnapshotMemory& memory);

 private:
  std::vector<std::pair<PackedMask, std::uint8_t>> painted_;
  std::shared_ptr<const MaskLayer> layer_;
};

}  // namespace saccade::workbench
