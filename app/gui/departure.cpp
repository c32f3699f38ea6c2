#include "gui/departure.hpp"

namespace saccade::gui {

void depart(Ui& ui, Departure departure) {
  // Asking to quit again gives up waiting for the work under way.
  if (ui.state.quitting) return ui.send(workbench::Cancel{});
  ui.state.departure = std::move(departure);
  if (ui.now.picture && ui.now.unsaved && !ui.now.kept_on_close) return ui.show(UnsavedDialog{});
  ui.state.dialog = {};
  complete_departure(ui, false);
}

void depart_for(Ui& ui, const std::string& name) {
  workbench::Open open = ui.state.defaults;
  open.name = name;
  depart(ui, {.open = open});
}

void complete_departure(Ui& ui, bool discard) {
  Departure departure = *std::exchange(ui.state.departure, std::nullopt);
  if (departure.open) {
    departure.open->discard = discard;
    ui.send(*departure.open);
  } else {
    ui.send(workbench::Close{discard});
  }
  ui.state.quitting = departure.quit;
}

void follow_departure(Ui& ui) {
  const std::optional<Departure>& departure = ui.state.departure;
  if (!departure || ui.has_dialog() || !ui.settled || !ui.requests.empty()) return;
  if (!departure->saves_before || ui.now.saves == departure->saves_before) return ui.state.departure.reset();
  complete_departure(ui, true);
}

}  // namespace saccade::gui
