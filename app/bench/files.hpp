#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bench/scene.hpp"

// The clips that benchmarks play, and the programs that they run.
namespace saccade::bench {

/// The frames from one keyframe to the next. Keyframes hold up a decoder's threads, so frequent ones would make the
/// peer slow and flatter the tracker.
inline constexpr int clip_unit = 5 * Scene::period;
inline constexpr int clip_fps = 30;

/// Writes the scene as H.264, `units` * clip_unit frames long. Only one unit is encoded, so a long clip is quick.
void write_clip(const Scene& scene, int units, const std::filesystem::path& path);

struct ProcessTimes {
  double wall_ms = 0;
  double cpu_ms = 0;  ///< User and system time, of all its threads.
};

/// Runs a program from PATH, with no input and no output. Throws Unavailable if there is none, or Error if it fails.
ProcessTimes run_program(std::vector<std::string> command);

}  // namespace saccade::bench
