#pragma once

#include "media/source.hpp"

namespace saccade {

/// Opens a file or a pipe. Throws InputError with the cause alone.
[[nodiscard]] std::unique_ptr<Source> open_video_file(const std::string& path, const SourceOptions& options);

/// Opens a video of fixed length on a server, to be read once from start to end. Null if it turns out to be live.
[[nodiscard]] std::unique_ptr<Source> open_remote_video(const std::string& url, const SourceOptions& options);

}  // namespace saccade
