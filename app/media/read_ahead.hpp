#pragma once

#include "media/source.hpp"

namespace saccade {

/// The same frames, with the next few decoded on another thread while the caller works. Not for live sources.
[[nodiscard]] std::unique_ptr<Source> read_ahead(std::unique_ptr<Source> source);

}  // namespace saccade
