#pragma once

#include <array>
#include <optional>

#include "core/fovea/memory.hpp"
#include "core/fovea/network/passes.hpp"
#include "core/fovea/outline.hpp"

namespace saccade::fovea {

/// What clicks may mean, by Extent. All are empty if the network finds nothing there.
using Meanings = std::array<Mask, 3>;

struct Guess {
  Mask mask;
  float quality = 0;
};

/// The whole is the largest guess that the network believes in. It may be wrong in that, so the others stay on offer,
/// by size.
[[nodiscard]] Meanings meanings_of(std::vector<Guess> guesses);

[[nodiscard]] tracking::Sampler sampler_for(const tracking::Pyramid& frame, const Box& crop, int side);

/// Outlines what a person points at in one frame, and makes a target's first memory.
class Selector {
 public:
  Selector(Device& device, Parameters& parameters, const Progress& progress)
      : device_(device), parameters_(parameters), progress_(progress) {}

  void load(const tracking::Pyramid& frame);

  /// The thing that a box holds.
  [[nodiscard]] Mask outline(const Box& box);

  /// The frame is encoded by the first call alone.
  [[nodiscard]] Meanings outline(std::span<const Click> clicks);

  /// Remembers `mask`, or the thing in the box if that is empty. Returns the box round what it remembered.
  [[nodiscard]] Box introduce(const Box& box, const Mask& mask, TargetMemory& memory);

 private:
  /// Leaves the best candidate in `best_`.
  Decoding& look_at(const Box& box, const Mask& wanted);
  [[nodiscard]] FrameSize size() const { return {frame_.width, frame_.height}; }

  Device& device_;
  Parameters& parameters_;
  const Progress& progress_;
  tracking::Pyramid frame_;
  std::optional<PromptPass> close_up_;
  std::optional<PromptPass> overview_;
  std::optional<Box> encoded_crop_;
  bool overview_encoded_ = false;
  Outline best_;
  int best_candidate_ = 0;
};

}  // namespace saccade::fovea
