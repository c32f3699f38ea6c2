#pragma once

#include "gui/ui.hpp"

// Leaving the open source: to quit, for another source, or for the start screen.
namespace saccade::gui {

/// Goes at once, or asks first if that would lose work.
void depart(Ui& ui, Departure departure);

/// Departs for a source or project, with the usual options.
void depart_for(Ui& ui, const std::string& name);

/// Carries out the departure that has been waiting for an answer.
void complete_departure(Ui& ui, bool discard);

/// Call every frame: completes a departure whose save has worked, and drops one whose save has not.
void follow_departure(Ui& ui);

}  // namespace saccade::gui
