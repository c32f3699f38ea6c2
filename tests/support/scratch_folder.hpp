#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "io/scratch_folder.hpp"

namespace saccade::test {

using saccade::ScratchFolder;

/// Empty if the file is missing.
[[nodiscard]] std::string read_bytes(const std::filesystem::path& path);

/// Creates the folders on the way too.
void write_bytes(const std::filesystem::path& path, std::string_view bytes);

}  // namespace saccade::test
