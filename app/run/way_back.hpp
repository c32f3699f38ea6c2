#pragma once

#include <span>

#include "document/commands.hpp"
#include "run/frame_store.hpp"

namespace saccade::project {

/// Before `run`: tells the store how far back that goes, or else the check that one of the `later` commands makes of
/// it.
void announce_way_back(const Follow& run, std::span<const Command> later, const Document& document, FrameStore& frames);

}  // namespace saccade::project
