#pragma once

#include <filesystem>

#include "core/segmentation/segmenter.hpp"
#include "fovea/published_models.hpp"

namespace saccade::nn {
class Device;
}

// Joins a segmentation model to the backends.
namespace saccade {

using SharedModel = std::shared_ptr<const segmentation::Model>;

/// For any network, on `cuda` or `cpu`.
[[nodiscard]] std::unique_ptr<nn::Device> make_device(const Settings& settings);

/// Throws InputError if the folder's file is missing, cut short, malformed or of another model.
[[nodiscard]] SharedModel open_model(const std::filesystem::path& folder);

}  // namespace saccade
