#pragma once

#include <string>

namespace saccade {

/// The address of `symbol` in saccade-NAME.so, which lies beside the program or Python's module, or in
/// ../lib/saccade, and stays loaded. Throws Error if either is missing.
[[nodiscard]] void* plugin_symbol(const std::string& name, const char* symbol);

}  // namespace saccade

/// Marks a function that plugin_symbol can find.
#define SACCADE_PLUGIN_EXPORT extern "C" __attribute__((visibility("default")))
