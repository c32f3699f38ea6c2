#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

namespace saccade {

/// A number that changes when a file is written, by its size and time, and is 0 if there is none. Of a folder, it
/// covers the files directly in it, or those of them whose name `counts`.
[[nodiscard]] std::uint64_t stamp_of(const std::filesystem::path& path,
                                     const std::function<bool(const std::string&)>& counts = {});

}  // namespace saccade
