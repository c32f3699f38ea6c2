#pragma once

#include "media/libav/demuxer.hpp"
#include "media/source.hpp"

namespace saccade {

/// Opens a file or a pipe. Throws InputError with the cause alone.
[[nodiscard]] std::unique_ptr<Source> open_video_file(const std::string& path, const SourceOptions& options);

/// Reads a video of fixed length on a server once, from start to end.
[[nodiscard]] std::unique_ptr<Source> open_download(const std::string& url, av::Demuxer demuxer,
                                                    const SourceOptions& options);

}  // namespace saccade
