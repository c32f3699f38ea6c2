#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace saccade {

/// Text as an editor saved it, in UTF-8 or UTF-16, as UTF-8 with no byte order mark and with "\n" between lines.
/// Throws InputError on broken UTF-16.
[[nodiscard]] std::string normalised_text(std::string_view bytes);

/// The normalised_text of a file. Throws InputError, naming the file, if it is unreadable or over `max_mebibytes`.
[[nodiscard]] std::string read_text_file(const std::filesystem::path& path, int max_mebibytes);

}  // namespace saccade
