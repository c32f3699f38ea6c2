#pragma once

#include "gui/ui.hpp"

// What a presenter does in the main window: opens the output window, and chooses whom the picture follows.
namespace saccade::gui {

/// A number key selects the target on this frame whose id ends in it, and the `follow` style glides to that.
void choose_by_number(Ui& ui);

/// For a target's tag in the `follow` style: that it is followed, or else its key. Empty where there is no choice.
[[nodiscard]] std::string follow_note(const Styling& styling, std::span<const Observation> tracks,
                                      const Observation& track);

void draw_dialog(Ui& ui, OutputDialog& dialog);

}  // namespace saccade::gui
