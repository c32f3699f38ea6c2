#pragma once

#include <functional>

#include "media/live/capture.hpp"
#include "media/source.hpp"

namespace saccade {

/// Makes a connection. Throws InputError with the cause alone.
using Connect = std::function<std::unique_ptr<Capture>()>;

/// Captures on a thread of its own, keeps only the newest frame, and connects again whenever frames stop coming.
/// Throws InputError if `first` gives no picture.
[[nodiscard]] std::unique_ptr<Source> make_live_source(const std::string& name, std::unique_ptr<Capture> first,
                                                       Connect reconnect, const SourceOptions& options);

/// Both throw InputError with the cause alone.
[[nodiscard]] std::unique_ptr<Source> open_camera(int number, const SourceOptions& options);
[[nodiscard]] std::unique_ptr<Source> open_stream(const std::string& url, const SourceOptions& options);

}  // namespace saccade
