#pragma once

#include <cstdint>

#include "core/tracking/surface/votes.hpp"

// A crew is several blocks that do one part of a stage for one target, where the GPU has blocks to spare.
namespace saccade::cuda {

/// Where a crew's blocks leave their shares for each other. It starts as zeros.
struct CrewBoard {
  static constexpr int capacity = tracking::surface::most_patches * sizeof(tracking::surface::Vote) / 4;

  std::uint32_t arrivals;
  /// Two take turns, so that a quick block may write the next while a slow one still reads the last.
  std::uint32_t words[2][capacity];
};

/// The room for the crews of one launch.
struct Crews {
  int multiprocessors = 0;  ///< Each runs one block of any stage at least, so that this many can wait for each other.
  CrewBoard* boards = nullptr;  ///< One for every two multiprocessors.
};

}  // namespace saccade::cuda
