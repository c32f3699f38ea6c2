#pragma once

#include "media/source.hpp"

namespace saccade {

/// Opens a live stream, or a video of fixed length on a server. Throws InputError with the cause alone.
[[nodiscard]] std::unique_ptr<Source> open_stream(const std::string& url, const SourceOptions& options);

}  // namespace saccade
