#include "gui/interface.hpp"

#include <fmt/format.h>

#include "gui/actions.hpp"
#include "gui/closing.hpp"
#include "gui/dialogs/dialogs.hpp"
#include "gui/pairing.hpp"
#include "gui/panels/panels.hpp"
#include "gui/panels/truth_panel.hpp"
#include "gui/presenting.hpp"
#include "gui/purposes.hpp"
#include "media/demo_source.hpp"
#include "workbench/user_state.hpp"

namespace saccade::gui {
namespace {

/// Begins the Dear ImGui window that fills the screen.
Rect begin_screen() {
  const Rect screen{{}, ImGui::GetIO().DisplaySize};
  ImGui::SetNextWindowPos(screen.min);
  ImGui::SetNextWindowSize(screen.size());
  ImGui::Begin("Saccade", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
  return screen;
}

/// Returns the part of the screen in which messages may lie.
Rect workbench_screen(Ui& ui, Rect screen) {
  ui.state.views.thumbnails.clear();
  if (ui.state.full_screen) {
    ui.state.views.lifts_covers = false;
    viewport(ui, screen);
    return screen;
  }
  top_bar(ui, screen.cut_top(46));
  status_bar(ui, screen.cut_bottom(26));
  side_panel(ui, screen.cut_right(320));
  timeline(ui, screen.cut_bottom(timeline_height(ui)));
  banners(ui, screen);
  if (ui.now.test) truth_panel(ui, screen.cut_left(std::min(std::floor(0.27F * screen.width()), 280.0F)));
  if (ui.state.tab == Tab::measure) plot_panel(ui, screen.cut_right(std::floor(0.45F * screen.width())));
  viewport(ui, screen);
  complete_pairing(ui);
  return screen;
}

}  // namespace

Interface::Interface(const workbench::Open& first) {
  state_.defaults = {
      {.source_options = first.spec.source_options, .settings = first.spec.settings, .fovea = first.spec.fovea}};
  state_.record = first.spec.record;
  state_.playback.loop = first.play;
  state_.chosen_particles = workbench::remembered_switch("particles");
  state_.trails = workbench::remembered_switch("trails").value_or(true);
  state_.grid = workbench::remembered_switch("grid").value_or(true);
  state_.square_on = workbench::remembered_switch("square-on").value_or(true);
  state_.autosaves = workbench::abandoned_autosaves();
}

Interface::Result Interface::frame(const std::shared_ptr<const Snapshot>& snapshot, bool settled, const Input& input,
                                   const DisplayFacts& display) {
  Ui ui{snapshot, *snapshot, settled, input, display, state_};
  follow_source(ui);
  const bool had_dialog = ui.has_dialog();
  run_shortcuts(ui);
  choose_by_number(ui);
  if (input.close_requested) actions::quit.run(ui);
  if (!input.dropped_files.empty()) request_open(ui, input.dropped_files.front());
  const bool renaming = state_.source.renaming;

  Rect screen = begin_screen();
  ImGui::PushClipRect(screen.min, screen.max, false);
  if (snapshot->picture) {
    screen = workbench_screen(ui, screen);
  } else {
    banners(ui, screen);
    start_screen(ui, screen);
  }
  toasts(ui, screen);
  ImGui::PopClipRect();
  // The key or click that opens a dialog is not also meant for it.
  if (had_dialog) dialog(ui);
  ImGui::End();

  frames_to_focus_ = renaming || (ui.has_dialog() && state_.dialog_is_new) ? 4 : std::max(frames_to_focus_ - 1, 0);
  close_once_saved(ui);
  if (snapshot->picture) send_changed_settings(ui);
  return {std::move(ui.requests), std::move(ui.layers)};
}

bool Interface::animating() const {
  return !state_.toasts.empty() || ImGui::GetIO().WantTextInput || state_.source.hover.waiting;
}

void Interface::follow_source(Ui& ui) {
  if (std::exchange(opened_, ui.now.opened) != ui.now.opened) {
    state_.source = {};
    state_.tool = TargetKind::box;
    state_.views.lifts_covers = false;
    // They show the demo at work, but would hide a face that is to be judged.
    state_.views.particles = state_.chosen_particles.value_or(ui.now.source.name == demo_source_name && !ui.now.test);
    sent_views_.reset();
    sent_playback_.reset();
    if (ui.now.picture) begin_purpose(ui);
  }
  if (!ui.now.picture) {
    state_.source = {};
    const auto* files = std::get_if<FileDialog>(&state_.dialog);
    const bool needs_no_source = std::holds_alternative<HelpDialog>(state_.dialog) ||
                                 (files && std::holds_alternative<workbench::Open>(files->purpose));
    state_.full_screen = false;
    if (!needs_no_source) state_.dialog = {};
    return;
  }
  state_.start_lists.reset();
  if (MeasureViews& views = state_.source.measure.views; views.of != ui.now.measurements) views = {ui.now.measurements};
  pursue_purpose(ui);
  if (ui.now.test) follow_test(ui);
  if (std::exchange(state_.source.reviews_shown, ui.now.reviews_due) != ui.now.reviews_due) state_.tab = Tab::review;
  const auto& targets = ui.now.document.targets;
  if (ui.settled && !ui.selected()) {
    state_.source.selected = targets.empty() ? std::nullopt : std::optional(targets.begin()->first);
  }
}

void Interface::send_changed_settings(Ui& ui) {
  state_.views.target = state_.source.selected;
  state_.views.review = state_.tab == Tab::review;
  state_.views.measures = state_.tab == Tab::measure;
  if (!state_.views.measures) state_.source.measure.tool = MarkingTool::none;
  state_.views.output = state_.output.has_value();
  state_.views.composed = state_.tab == Tab::style;
  if (std::exchange(sent_views_, state_.views) != state_.views) ui.send(state_.views);
  if (std::exchange(sent_playback_, state_.playback) != state_.playback) ui.send(state_.playback);
}

void waiting_frame(std::string_view words) {
  waiting_screen(begin_screen(), words);
  ImGui::End();
}

std::string window_title(const Snapshot& snapshot) {
  return snapshot.picture ? fmt::format("{}{} - Saccade", snapshot.unsaved ? "*" : "", short_name(snapshot))
                          : "Saccade";
}

}  // namespace saccade::gui
