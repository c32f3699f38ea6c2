#include "gui/closing.hpp"

namespace saccade::gui {

void request_close(Ui& ui, CloseIntent close_intent) {
  // Asking to quit again gives up waiting for the work under way.
  if (ui.state.quitting) return ui.send(workbench::Cancel{});
  ui.state.close_intent = std::move(close_intent);
  if (ui.now.picture && ui.now.unsaved && !ui.now.kept_on_close) return ui.show(UnsavedDialog{});
  ui.state.dialog = {};
  complete_close(ui, false);
}

void request_open(Ui& ui, const std::string& name) {
  workbench::Open open = ui.state.defaults;
  open.spec.source = name;
  request_close(ui, {.open = open});
}

void complete_close(Ui& ui, bool discard) {
  CloseIntent close_intent = *std::exchange(ui.state.close_intent, std::nullopt);
  if (close_intent.open) {
    close_intent.open->discard = discard;
    ui.send(*close_intent.open);
  } else {
    ui.send(workbench::Close{discard});
  }
  ui.state.quitting = close_intent.quit;
}

void close_once_saved(Ui& ui) {
  const std::optional<CloseIntent>& close_intent = ui.state.close_intent;
  if (!close_intent || ui.has_dialog() || !ui.settled || !ui.requests.empty()) return;
  if (!close_intent->saves_before || ui.now.saves == close_intent->saves_before) return ui.state.close_intent.reset();
  complete_close(ui, true);
}

}  // namespace saccade::gui
