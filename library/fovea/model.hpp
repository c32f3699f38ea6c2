#pragma once

#include <filesystem>

#include "core/segmentation/segmenter.hpp"

// Joins a segmentation model to the backends.
namespace saccade {

inline constexpr const char* model_file_name = "model.safetensors";

using SharedModel = std::shared_ptr<const segmentation::Model>;

/// The name of the one model that the fovea has, which is also that of its usual folder.
[[nodiscard]] std::string model_name();

/// Throws InputError if the folder's file is missing, cut short, malformed or of another model.
[[nodiscard]] SharedModel open_model(const std::filesystem::path& folder);

}  // namespace saccade
