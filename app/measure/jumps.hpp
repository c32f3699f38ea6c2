#pragma once

#include "measure/readings.hpp"

namespace saccade::measure {

/// Finds where a box that was in doubt jumps, which is the tracker's motion and not the target's. It notes those steps
/// in `readings`, and takes away the places that would bridge them.
void cut_at_jumps(const project::Target& target, std::span<const Tick> ticks, Readings& readings);

}  // namespace saccade::measure
