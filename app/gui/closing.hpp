#pragma once

#include "gui/ui.hpp"

// Leaving the open source: to quit, for another source, or for the start screen.
namespace saccade::gui {

/// Goes at once, or asks first if that would lose work.
void request_close(Ui& ui, CloseIntent close_intent);

/// Closes it for a source or project, with the usual options.
void request_open(Ui& ui, const std::string& name);

/// Carries out the closing that has been waiting for an answer.
void complete_close(Ui& ui, bool discard);

/// Call every frame: completes a closing whose save has worked, and drops one whose save has not.
void close_once_saved(Ui& ui);

}  // namespace saccade::gui
