#pragma once

#include <functional>

#include "media/live/capture.hpp"
#include "media/live/live_source.hpp"

// All of these throw InputError with the cause alone.
namespace saccade {

using Connect = std::function<std::unique_ptr<Capture>()>;

/// Times the pictures by the wall clock. It waits for the first.
[[nodiscard]] std::unique_ptr<Feed> make_camera_feed(const std::string& name, Connect connect,
                                                     const SourceOptions& options);

/// `name` has a camera_number().
[[nodiscard]] std::unique_ptr<Source> open_camera(const std::string& name, const SourceOptions& options);

}  // namespace saccade
