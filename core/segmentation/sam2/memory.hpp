#pragma once

#include <array>
#include <span>

#include "core/nn/device.hpp"
#include "core/segmentation/sam2/shapes.hpp"

namespace saccade::sam2 {

/// What the network remembers of one target, in a fixed space however long the video is. The first entry and the first
/// pointer stay for ever, and stand in for the later ones until there are any.
class MemoryBank final : public segmentation::TargetMemory {
 public:
  MemoryBank(Device& device, CropShape shape);

  /// Fills in all but the crop, for the next frame.
  void recall(CropRequest& request);

  /// Makes room for a mask, and says where it goes. Unless `push`, it replaces the newest entry.
  [[nodiscard]] MemoryRequest keep(std::span<const std::int8_t> logits, int candidate, bool push);

  /// Lets the oldest of the later entries and pointers stand in for those since.
  void forget_recent() override;

  /// The first, and then the newest first.
  [[nodiscard]] std::span<const std::uint8_t> pictures() const override { return pictures_; }

 private:
  [[nodiscard]] void* entry(int place) const;
  [[nodiscard]] void* pointer(int place) const;

  CropShape shape_;
  Buffer storage_;
  int row_bytes_;
  /// Places in the storage, in the order of a CropRequest.
  std::array<int, memory_entries> entries_{};
  std::array<int, memory_pointers> pointers_{};
  std::array<std::uint8_t, std::size_t{memory_entries} * picture_side * picture_side> pictures_{};
  int age_ = 0;
};

}  // namespace saccade::sam2
