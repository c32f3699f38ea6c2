#pragma once

#include <saccade/settings.hpp>

#include "media/source.hpp"

namespace saccade {

/// The options with the memory and the threads that suit a tracker on `backend`, which is `cuda` or `cpu`.
/// Throws InputError if they ask for NVDEC without CUDA.
[[nodiscard]] SourceOptions suited_to(Backend backend, int threads, SourceOptions options);

}  // namespace saccade
