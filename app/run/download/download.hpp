#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>

#include "core/warn.hpp"
#include "fovea/model_choice.hpp"
#include "run/download/hub.hpp"

namespace saccade {

/// Is told how many bytes are there, also during a wait. False stops the download.
using DownloadProgress = std::function<bool(std::int64_t done, std::int64_t total)>;

/// Makes `path` that file, and returns false if it was already. The bytes gather in PATH.part, from which a later call
/// resumes, and take the name only once their digest is right. `inform` is told of a wait for a busy server, and of a
/// token that it refuses. Throws Error, with any earlier file intact.
bool download(const PublishedFile& file, const std::filesystem::path& path, const DownloadProgress& progress,
              const Warn& inform);

/// The same for a model.
bool fetch_model(const PublishedModel& model, const ModelLocation& location, const DownloadProgress& progress,
                 const Warn& inform = ignore_warning);

/// The same for the models that find these classes, one after the other.
bool fetch_models_for(std::span<const std::string> classes, const ModelLocation& location,
                      const DownloadProgress& progress, const Warn& inform = ignore_warning);

/// By its `name`. Throws InputError if there is none.
[[nodiscard]] const PublishedModel& model_called(std::string_view name);

}  // namespace saccade
