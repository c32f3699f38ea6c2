#pragma once

#include <memory>
#include <saccade/settings.hpp>
#include <span>
#include <string_view>

#include "core/detection/detector.hpp"
#include "fovea/model_choice.hpp"

// Joins the detectors' models to the backends.
namespace saccade {

/// "face", and then COCO's 80.
[[nodiscard]] std::span<const std::string_view> detectable_classes();

/// The models that find these classes, each once.
[[nodiscard]] std::vector<const PublishedModel*> models_for(std::span<const std::string> classes);

/// Whether their files are there.
[[nodiscard]] bool has_models_for(std::span<const std::string> classes, const ModelLocation& location);

/// For detectable classes. Throws InputError if a model is missing or unusable, and DeviceError if CUDA is demanded and
/// cannot run it.
[[nodiscard]] std::unique_ptr<detection::Detector> make_detector(std::span<const std::string> classes,
                                                                 const ModelLocation& location,
                                                                 const Settings& settings);

}  // namespace saccade
