#pragma once

#include <saccade/track.hpp>

#include "support/process.hpp"

namespace saccade::test {

/// Runs ffmpeg or ffprobe quietly in `folder`, with arguments that are split at spaces, and returns its output.
/// Throws if it fails or complains.
std::string ffmpeg(const ScratchFolder& folder, const std::string& arguments);
std::string ffprobe(const ScratchFolder& folder, const std::string& arguments);

/// A patchwork square that slides over a softly mottled ground, at 30 fps.
struct SlidingClip {
  static constexpr int width = 320;
  static constexpr int height = 240;
  static constexpr int frames = 120;

  static constexpr Box box(std::int64_t frame) { return {static_cast<float>(20 + 2 * frame), 96, 48, 48}; }
};

/// Arguments for 30 frames a second up to frame 60, and 10 after it. With setpts alone, FFmpeg 7 gives the last frame
/// no duration, and an MP4's edit list cuts it off.
inline constexpr const char* variable_rate =
    R"(-vf setpts=N+2*max(N-60\,0),fps=30,select=lt(n\,60)+not(mod(n\,3)) -fps_mode vfr)";

/// Encodes the SlidingClip as `name` in `folder`, and returns its path. `arguments` go to ffmpeg after that first
/// input; unless they say otherwise, the result is H.264 with B-frames and a keyframe every 25 frames.
std::string write_sliding_clip(const ScratchFolder& folder, const std::string& name, const std::string& arguments = {});

}  // namespace saccade::test
