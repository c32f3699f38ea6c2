#pragma once

#include "document/document.hpp"

// Cutting tracks apart and joining them. Each function throws InputError if the result would not be a track.
namespace saccade::project {

struct Strand {
  TargetId id = 0;
  Target target;
};

/// A found target has no rows before it came, and a drawn one must be marked absent there.
void make_drawn(Target& target);

/// Takes away all before `frame`, and leaves absences there that tracking backwards does not enter.
void start_at(Strand& strand, int frame);

/// Exchanges all that the two have from `frame` on. One without rows starts there, and the other then ends before it.
void swap_from(Strand& one, Strand& other, int frame);

/// Gives `kept` the rows of `other` too. Where both have one, the surer stays.
void absorb(Strand& kept, Strand other);

/// After `other` has been absorbed. The merged target is hidden if either was.
[[nodiscard]] Styling merged_styling(Styling styling, TargetId kept, TargetId other);

/// The new part has its parent's own style unless that would uncover it, since it may well be somebody else.
[[nodiscard]] Styling split_styling(Styling styling, TargetId parent, TargetId part);

}  // namespace saccade::project
