#pragma once

#include <filesystem>
#include <string>

namespace saccade {

/// Where a file that is installed with Saccade lies: beside the program or Python's module, or else in ../lib/saccade.
[[nodiscard]] std::filesystem::path own_part(const std::string& file);

/// The address of `symbol` in the part saccade-NAME.so, which stays loaded. Throws Error if either is missing.
[[nodiscard]] void* plugin_symbol(const std::string& name, const char* symbol);

}  // namespace saccade

/// Marks a function that plugin_symbol can find.
#define SACCADE_PLUGIN_EXPORT extern "C" __attribute__((visibility("default")))
