#pragma once

#include "media/source.hpp"

namespace saccade {

/// The images directly in a folder, as frames. Throws InputError with the cause alone.
[[nodiscard]] std::unique_ptr<Source> open_image_folder(const std::string& folder, const SourceOptions& options);

}  // namespace saccade
