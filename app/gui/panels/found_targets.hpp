#pragma once

#include "gui/ui.hpp"
#include "gui/widgets.hpp"

// The found targets, as tiles with thumbnails in the list of targets.
namespace saccade::gui {

/// Those that get a tile: all of a file's, and those of a live source that are in view.
[[nodiscard]] std::vector<TargetId> found_to_list(const Snapshot& snapshot);

/// Cuts the tiles off the top of the list, and asks for the thumbnails of those that are in sight.
void found_tiles(Ui& ui, std::span<const TargetId> ids, ScrollArea& list, bool reveals_selected);

/// Leaves a hidden target visible, or hides a visible one.
void toggle_hiding(Ui& ui, TargetId id);

}  // namespace saccade::gui
