#pragma once

#include "gui/ui.hpp"

// Selecting by clicks, which the fovea outlines. Places are in the source's pixels.
namespace saccade::gui {

[[nodiscard]] bool can_pick(const Ui& ui);

/// Makes a new target of what lies at a place.
void pick_new(Ui& ui, const Snapshot& seen, Point place);

/// Adds the part at a place to the selected target, or takes it away.
void pick_part(Ui& ui, const Snapshot& seen, Point place, bool inside);

/// Call every frame, with the place at which a click would make a new target, if there is one.
void preview_pick(Ui& ui, std::optional<Point> place);

/// Steps from a detail to a part, to the whole and round again: in the preview, or else in the selected target's
/// keyframe.
void step_extent(Ui& ui);

/// Turns the fovea on or off, and first fetches its model if that is missing.
void toggle_fovea(Ui& ui);

}  // namespace saccade::gui
