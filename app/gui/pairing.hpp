#pragma once

#include "gui/ui.hpp"

// A merge or a swap begins with the selected target, and waits for the other to be selected,
// wherever that is done.
namespace saccade::gui {

void begin_merge(Ui& ui);
void begin_swap(Ui& ui);

/// Sends the edit that is waiting, once it has its other target.
void complete_pairing(Ui& ui);

/// Empty unless an edit is waiting.
[[nodiscard]] std::string pairing_hint(const Ui& ui);

}  // namespace saccade::gui
