#pragma once

#include <cstdlib>
#include <filesystem>

namespace saccade {

/// Saccade's folder in the one that an XDG variable names, or else in `usual` under the home folder.
[[nodiscard]] inline std::filesystem::path user_folder(const char* variable, const char* usual) {
  const char* chosen = std::getenv(variable);
  if (chosen != nullptr && *chosen == '/') return std::filesystem::path(chosen) / "saccade";
  const char* home = std::getenv("HOME");
  return std::filesystem::path(home != nullptr ? home : ".") / usual / "saccade";
}

}  // namespace saccade
