#pragma once

#include "document/commands.hpp"

// The rules of a Follow that checks.
namespace saccade::project {

/// Whether the row on `step.to` was tracked from the other side, is still unchecked, and can be reached.
[[nodiscard]] bool awaits_check(const Target& target, const Follow& step);

/// The row with what the checking track found on its frame.
[[nodiscard]] Observation checked(Observation row, Observation found);

/// Whether the checking track has disputed sure rows for so long that it had better start afresh from `step.to`.
[[nodiscard]] bool check_has_strayed(const Target& target, const Follow& step);

}  // namespace saccade::project
