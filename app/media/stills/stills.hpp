#pragma once

#include "media/source.hpp"

// Sources made of still pictures. Both throw InputError with the cause alone.
namespace saccade {

/// The images directly in a folder, as frames.
[[nodiscard]] std::unique_ptr<Source> open_image_folder(const std::string& folder, const SourceOptions& options);

/// The pages of a TIFF file, as frames.
[[nodiscard]] std::unique_ptr<Source> open_tiff_stack(const std::string& path, const SourceOptions& options);

}  // namespace saccade
