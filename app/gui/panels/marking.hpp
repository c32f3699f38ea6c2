#pragma once

#include "gui/ui.hpp"

// Marking a ruler, a plane or the axes on the picture.
namespace saccade::gui {

/// The end of the ruler or the corner of the plane that is under the pointer, if it can be moved on this frame.
[[nodiscard]] std::optional<std::size_t> mark_under_pointer(const Ui& ui, const Snapshot& seen, const Mapping& mapping);

/// Takes a press that has ended while a tool was chosen, or that began on a mark.
void finish_mark(Ui& ui, const Drag& drag);

/// What has been marked, where it now lies, and what is being marked.
void draw_marks(const Ui& ui, const Snapshot& seen, const Mapping& mapping);

[[nodiscard]] std::string marking_hint(const MeasureState& state);

}  // namespace saccade::gui
