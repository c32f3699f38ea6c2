#pragma once

#include <span>
#include <string>
#include <string_view>

namespace saccade::cli {

/// The word that `typed` is most likely a slip for, or an empty one if none is close.
[[nodiscard]] std::string likely_meant(std::string_view typed, std::span<const std::string> words);

}  // namespace saccade::cli
