#pragma once

#include <filesystem>
#include <span>

namespace saccade {

/// Throws InputError unless every output can be written, and none is another output, `source` under any name, or an
/// image in the folder `source`. Changes nothing on disk. Empty paths are ignored.
void check_outputs(std::span<const std::filesystem::path> outputs, const std::filesystem::path& source);

/// Throws InputError if the shell has sent standard output to `source` or to one of the other outputs.
void check_standard_output(std::span<const std::filesystem::path> outputs, const std::filesystem::path& source);

}  // namespace saccade
