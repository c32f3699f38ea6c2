#pragma once

#include <set>

#include "formats/project/project.hpp"
#include "run/frame_store.hpp"
#include "run/run_spec.hpp"

namespace saccade {

struct PlannedTarget {
  TargetId id = 0;
  TargetRequest request;
};

/// What a RunSpec comes to, on its project and source.
struct Plan {
  /// They follow the project's own.
  std::vector<project::Command> commands;
  /// Whether one pass from start to end can both track and feed the sinks, as a pipe or a camera needs. The commands
  /// then only set the project up, and the pass starts each of `waiting` when it reaches that target's frame.
  bool is_single_pass = false;
  std::vector<PlannedTarget> waiting;
  bool both_ways = false;
  bool only_converts = false;  ///< It only takes imported rows to the outputs.
  /// Whether detections add targets. Until they are tracked, `targets` lacks them and `styling` cannot spare them.
  bool finds = false;
  std::vector<std::string> classes;  ///< Of the detections, or those to detect.

  /// For RunSpec::inform, once nothing can refuse the run any more.
  std::vector<Message> notices;

  // What the document will have once all that has run.
  TargetNames targets;
  std::set<TargetKind> kinds;  ///< Of those targets.
  project::Range range;
  Styling styling;
  Measuring measuring;

  [[nodiscard]] std::vector<TargetId> ids() const;
  [[nodiscard]] bool has_quads() const { return kinds.contains(TargetKind::quad); }
  /// Whether all its targets are quads and markers, for which the fovea does nothing.
  [[nodiscard]] bool has_only_surfaces() const { return !kinds.empty() && !kinds.contains(TargetKind::box); }
};

/// `backend` is `cuda` or `cpu`. Throws InputError if the spec does not fit the project or the source, and as
/// choose_model() does.
[[nodiscard]] Plan plan_run(const RunSpec& spec, const project::Project& project, Backend backend,
                            project::FrameStore& frames);

/// One for each of the spec's targets, counted from `first`. A quad or a marker that is named again is a further
/// keyframe of the first such target that has none there. Otherwise targets may share a name.
[[nodiscard]] std::vector<TargetId> ids_of(const RunSpec& spec, TargetId first = 0);

/// The stored styling as the spec changes it. Throws InputError if it does not suit the targets or the outputs.
[[nodiscard]] Styling styling_for(const RunSpec& spec, const Styling& stored, const TargetNames& targets);

/// Throws InputError if a recording would follow no target, and warns if a cover would hide none.
void check_styling(const RunSpec& spec, const Styling& styling, const TargetNames& targets);

/// The command that starts a target on this frame.
[[nodiscard]] project::Command start_command(const PlannedTarget& target, int frame);

/// "box 1,2,3,4" or "point 1,2".
[[nodiscard]] std::string target_text(const TargetRequest& target);

/// The demo scene's own targets, starting on this frame.
[[nodiscard]] std::vector<TargetRequest> demo_targets(std::int64_t frame);

}  // namespace saccade
