#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fovea/network_detector.hpp"

namespace saccade {

/// The detectable classes of a list such as "car,Truck,traffic_light", each once and as detectable_classes() spells it.
/// Throws InputError if it has none, or an unknown one.
[[nodiscard]] std::vector<std::string> parse_classes(std::string_view list);

}  // namespace saccade
