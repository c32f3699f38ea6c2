#pragma once

#include "engine/model/location.hpp"
#include "engine/project/frame_store.hpp"
#include "formats/project/project.hpp"

namespace saccade::project {

/// Is told how many of the frames to track are done. False stops the work.
using ReplayProgress = std::function<bool(std::int64_t done, std::int64_t total)>;

/// The project that its commands lead to when they are run again from nothing; its stored results are not looked at.
/// Throws InputError, naming the command, if one cannot apply.
[[nodiscard]] Project replay(const Project& project, FrameStore& frames, Backend backend, int threads,
                             const ModelLocation& model, const Warn& warn, const ReplayProgress& progress);

}  // namespace saccade::project
