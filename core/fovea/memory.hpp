#pragma once

#include <array>
#include <span>

#include "core/fovea/network/device.hpp"

namespace saccade::fovea {

/// What the network remembers of one target, in a fixed space however long the video is. The first entry and the first
/// pointer stay for ever, and stand in for the later ones until there are any.
class TargetMemory {
 public:
  static constexpr int picture_side = 64;

  explicit TargetMemory(Device& device);

  /// Fills in all but the crop, for the next frame.
  void recall(LookRequest& request);

  /// Makes room for a mask, and fills in where it goes. Unless `push`, it replaces the newest entry.
  void keep(MemoryRequest& request, bool push);

  /// Lets the oldest of the later entries and pointers stand in for those since.
  void forget_recent();

  /// The entries' masks for display: grey squares, one below the other, the first and then the newest first.
  [[nodiscard]] std::span<const std::uint8_t> pictures() const { return pictures_; }

 private:
  [[nodiscard]] void* entry(int place) const;
  [[nodiscard]] void* pointer(int place) const;

  Buffer storage_;
  int row_bytes_;
  /// Places in the storage, in the order of a LookRequest.
  std::array<int, memory_entries> entries_{};
  std::array<int, memory_pointers> pointers_{};
  std::array<std::uint8_t, std::size_t{memory_entries} * picture_side * picture_side> pictures_{};
  int age_ = 0;
};

}  // namespace saccade::fovea
