#pragma once

#include "measure/clock.hpp"

namespace saccade::measure {

/// A line for each reason not to trust the camera's motion on these frames.
[[nodiscard]] std::vector<std::string> misgivings(const project::Document& document, std::span<const Tick> ticks);

}  // namespace saccade::measure
