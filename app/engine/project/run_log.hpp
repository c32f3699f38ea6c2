#pragma once

#include <span>

#include "engine/batch/clip.hpp"
#include "engine/project/camera_scan.hpp"
#include "engine/project/source_link.hpp"
#include "formats/arguments.hpp"
#include "formats/project/project.hpp"
#include "media/source.hpp"

namespace saccade::project {

[[nodiscard]] Range range_of(const Clip& clip);

/// Turns the rows of `saccade track` into a project that replays to the same rows.
class RunLog {
 public:
  /// Make it as soon as the source is open. With no `file` and no measuring, it keeps nothing. `backend` is the one
  /// that runs.
  RunLog(std::filesystem::path file, const Source& source, const Settings& settings, Backend backend, Range range,
         Warn warn);

  /// For a run with the fovea. A target's id is its place in the list.
  void use_fovea(std::span<const TargetRequest> targets);

  void use_look(const VideoLook& look);

  /// The rows are then kept, and the camera is watched.
  void use_measuring(const Measuring& measuring);

  [[nodiscard]] const Project& project() const { return project_; }

  /// Takes each frame once, in order.
  void add(const Frame& frame, std::span<const NamedTrack> tracks);

  /// Runs `work`, which adds the frames, and then saves the project, even if the work has thrown. With no rows it
  /// saves nothing, so an earlier project stays.
  void save_after(const std::function<void()>& work);

 private:
  void save();

  std::filesystem::path file_;
  const Source& source_;
  Warn warn_;
  std::optional<SourceWatch> watch_;
  Project project_;
  std::map<TargetId, Prompt> prompts_;
  std::optional<Follow> run_;
  std::optional<CameraScan> scan_;
};

}  // namespace saccade::project
