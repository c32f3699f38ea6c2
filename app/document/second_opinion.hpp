#pragma once

#include "document/commands.hpp"

// The rules of a Follow that checks.
namespace saccade::project {

/// Whether the row on `step.to` was tracked from the other side, is still unchecked, and can be reached.
[[nodiscard]] bool awaits_check(const Target& target, const Follow& step);

/// The row with what the checking track found on its frame.
[[nodiscard]] Observation checked(Observation row, Observation found);

/// How long a checking track has disputed the first track's sure rows. Checked rows cannot tell, since those that the
/// check has filled in look the same.
class Dispute {
 public:
  /// `row` is not yet checked.
  void add(const Observation& row, const Observation& found);
  /// Whether the check had better start afresh from the first track.
  [[nodiscard]] bool is_too_long() const { return frames_ >= patience; }

 private:
  static constexpr int patience = 5;
  int frames_ = 0;
};

}  // namespace saccade::project
