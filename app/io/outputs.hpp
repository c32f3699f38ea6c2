#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace saccade {

/// Throws InputError unless every output can be written, and none is another output, `source` under any name, or an
/// image in the folder `source`. That goes for the folder `masks` too, which need not exist yet, and for the numbered
/// images in it. Changes nothing on disk. Empty paths are ignored.
void check_outputs(std::span<const std::filesystem::path> outputs, const std::filesystem::path& source,
                   const std::filesystem::path& masks = {});

/// Throws InputError if the shell has sent standard output to `source` or to one of the other outputs.
void check_standard_output(std::span<const std::filesystem::path> outputs, const std::filesystem::path& source);

/// Where a file of this name is or would be created, through links that lead to nothing yet too.
[[nodiscard]] std::filesystem::path destination(std::filesystem::path path);

/// Throws InputError.
[[noreturn]] void refuse_output(const std::filesystem::path& output, std::string_view cause);

}  // namespace saccade
