#pragma once

#include <span>

#include "formats/arguments.hpp"
#include "formats/project/project.hpp"
#include "media/source.hpp"

namespace saccade::project {

/// Turns the rows of `saccade track` into a project that replays to the same rows.
class RunLog {
 public:
  /// With no `file`, it keeps nothing. `backend` is the one that runs.
  RunLog(std::filesystem::path file, const Source& source, const Settings& settings, Backend backend, Range range = {});

  /// For a run with the fovea. A target's id is its place in the list.
  void use_fovea(std::span<const TargetRequest> targets);

  /// Takes each frame once, in order.
  void add(const Frame& frame, std::span<const NamedTrack> tracks);

  /// Runs `work`, which adds the frames, and then saves the project, even if the work has thrown.
  void save_after(const std::function<void()>& work);

 private:
  void save();

  std::filesystem::path file_;
  const Source& source_;
  Project project_;
  std::map<TargetId, Prompt> prompts_;
  std::optional<Follow> run_;
};

}  // namespace saccade::project
