#pragma once

#include "formats/readers/detections.hpp"
#include "run/plan.hpp"

// Planning a run whose targets come from detections, and so are known only once it has tracked them.
namespace saccade {

/// Throws InputError if the spec cannot find targets, or a model is missing.
void check_finding(const RunSpec& spec);

/// The spec's file, which must suit the source. Throws InputError.
[[nodiscard]] DetectionTable read_detections(const RunSpec& spec, project::FrameStore& frames);

[[nodiscard]] std::vector<project::Command> detect_commands(const DetectionTable& table, const RunSpec& spec,
                                                            const Styling& styling);

/// Whether `--fovea auto` does without it. Detections correct the boxes as well as it does, and it would take
/// most of the time.
[[nodiscard]] bool spares_fovea(const RunSpec& spec);

/// As styling_for(), where options may also name these classes, and any id. If it `is_final`, no later
/// styling will know the found targets, so one that needs to is refused.
[[nodiscard]] Styling styling_with(std::span<const std::string> classes, const RunSpec& spec, TargetNames targets,
                                   bool is_final = false);

}  // namespace saccade
