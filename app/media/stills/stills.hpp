#pragma once

#include <functional>

#include "media/source.hpp"

// Sources made of still pictures. Opening one throws InputError with the cause alone.
namespace saccade {

/// The images directly in a folder, as frames.
[[nodiscard]] std::unique_ptr<Source> open_image_folder(const std::string& folder, const SourceOptions& options);

/// The pages of a TIFF file, as frames.
[[nodiscard]] std::unique_ptr<Source> open_tiff_stack(const std::string& path, const SourceOptions& options);

/// Reads images that are named one by one, as frames without numbers. Throws InputError, naming the file.
using ImageReader = std::function<Frame(const std::filesystem::path&)>;
[[nodiscard]] ImageReader image_reader(const SourceOptions& options);

}  // namespace saccade
