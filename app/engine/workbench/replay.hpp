#pragma once

#include <span>

#include "engine/workbench/frame_store.hpp"
#include "formats/project/project.hpp"

namespace saccade::workbench {

/// Is told how many of the frames to track are done. False stops the work.
using ReplayProgress = std::function<bool(std::int64_t done, std::int64_t total)>;

/// The project that its commands lead to when they are run again from nothing; its stored results are not looked at.
/// Throws InputError, naming the command, if one cannot apply.
[[nodiscard]] project::Project replay(const project::Project& project, FrameStore& frames, Backend backend, int threads,
                                      const Warn& warn, const ReplayProgress& progress);

/// Turns the rows of `saccade track` into a project that replays to the same rows.
class RunLog {
 public:
  /// With no `file`, it keeps nothing. `backend` is the one that runs.
  RunLog(std::filesystem::path file, const Source& source, const Settings& settings, Backend backend,
         project::Range range = {});

  /// Takes each frame once, in order.
  void add(const Frame& frame, std::span<const NamedTrack> tracks);

  /// Runs `work`, which adds the frames, and then saves the project, even if the work has thrown.
  void save_after(const std::function<void()>& work);

 private:
  void save();

  std::filesystem::path file_;
  const Source& source_;
  project::Project project_;
  std::optional<project::Follow> run_;
};

}  // namespace saccade::workbench
