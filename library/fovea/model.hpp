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

/// Why no model can run on a backend that the fast tracker can. Empty if they can.
[[nodiscard]] std::string obstacle_on(Backend backend);

/// cuBLASLt's kernels get into a CUDA graph only by capture, which fails any other thread that waits for the whole
/// device. So a network's kernels are launched singly, unless a program that has no such thread calls this.
void allow_graph_capture(bool allowed);

}  // namespace saccade
