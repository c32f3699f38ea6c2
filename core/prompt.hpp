#pragma once

#include <saccade/mask.hpp>

namespace saccade {

/// What a person has pointed at in one frame.
struct Prompt {
  std::vector<Click> clicks{};
  Extent extent = Extent::whole;

  friend bool operator==(const Prompt&, const Prompt&) = default;
};

}  // namespace saccade
