#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

namespace saccade {

/// A file whose content is known beforehand.
struct PinnedFile {
  std::string url;
  std::int64_t bytes = 0;
  std::string sha256;  ///< In lower-case hexadecimal.
};

/// The fovea's model on the Hugging Face Hub, or at $HF_ENDPOINT.
[[nodiscard]] PinnedFile published_model();

/// Is told how many bytes are there. False stops the download.
using DownloadProgress = std::function<bool(std::int64_t done, std::int64_t total)>;

/// Makes `path` that file, and returns false if it was already. The bytes gather in PATH.part, from which a later call
/// resumes, and take the name only once their digest is right. Throws Error, with any earlier file intact.
bool download(const PinnedFile& file, const std::filesystem::path& path, const DownloadProgress& progress);

/// The same for the model, in this folder.
bool fetch_model(const std::filesystem::path& folder, const DownloadProgress& progress);

}  // namespace saccade
