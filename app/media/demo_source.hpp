#pragma once

#include <string_view>

#include "media/source.hpp"

namespace saccade {

inline constexpr std::string_view demo_source_name = "demo";

/// The frames of DemoScene.
[[nodiscard]] std::unique_ptr<Source> open_demo(const SourceOptions& options);

}  // namespace saccade
