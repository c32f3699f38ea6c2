#pragma once

#include "document/commands.hpp"
#include "workbench/snapshot.hpp"

// What an edit has done to a target's rows, and how to tell the person.
namespace saccade::workbench {

/// Empty if no row that `before` had is different, but for that of the keyframe itself.
[[nodiscard]] std::optional<Correction> compare_rows(TargetId id, int keyframe, const project::Target& before,
                                                     const project::Target& after);

[[nodiscard]] Notice notice_of(const Correction& correction, const project::Target& target);

/// Empty if no row is gone. `after` is null for a target that is gone itself.
[[nodiscard]] std::optional<Notice> notice_of_erased_rows(TargetId id, const project::Target& before,
                                                          const project::Target* after);

/// What a merge, a split or a swap will have done to `before`. Empty for other commands.
[[nodiscard]] std::optional<Notice> notice_of_splice(const project::Command& command, const project::Document& before);

}  // namespace saccade::workbench
