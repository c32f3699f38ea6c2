#pragma once

#include <saccade/settings.hpp>

#include "media/source.hpp"

namespace saccade {

/// The options with the memory and the threads that suit a tracker on `backend`, which is `cuda` or `cpu`.
/// Throws InputError if they ask for NVDEC without CUDA.
[[nodiscard]] SourceOptions suited_to(Backend backend, int threads, SourceOptions options);

/// As PipelineConfig takes it.
[[nodiscard]] inline double live_fps_of(const SourceInfo& source) {
  constexpr double usual_fps = 30;
  return !source.live ? 0 : source.fps > 0 ? source.fps : usual_fps;
}

}  // namespace saccade
