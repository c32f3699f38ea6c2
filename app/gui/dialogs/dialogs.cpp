#include "gui/dialogs/dialogs.hpp"

#include <fmt/format.h>

#include "formats/lengths.hpp"
#include "gui/actions.hpp"
#include "gui/closing.hpp"
#include "gui/panels/panels.hpp"
#include "gui/presenting.hpp"

namespace saccade::gui {
namespace {

constexpr ImGuiWindowFlags bare =
    ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse;

void draw_dialog(Ui&, std::monostate) {}

void help_line(Rect& column, const std::string& description, const std::string& keys) {
  Rect row = column.cut_top(23);
  const Rect cap = row.cut_right(std::ceil(text_width(keys, Font::small)) + 14).inset(0, 2);
  fill(cap, colour::raised, 4);
  text(cap, keys, colour::text, Font::small, Align::centre);
  text(row, description, colour::dim, Font::small);
}

void draw_dialog(Ui& ui, HelpDialog&) {
  Modal modal(ui, "Shortcuts", {960, 620});
  if (ui.input.pressed(key::f1) || ui.input.pressed(key::enter)) modal.close();
  constexpr float gutter = 32;
  const float width = (modal.space.width() - 2 * gutter) / 3;
  Rect column;
  for (const auto& [title, members] : action_groups()) {
    column = modal.space.cut_left(width);
    modal.space.cut_left(gutter);
    text(column.cut_top(28), title, colour::accent, Font::strong);
    for (const Action* action : members) help_line(column, action->description, chord_text(action->chord));
    if (members.back() == &actions::output_window) help_line(column, "Select and follow that target", "0 to 9");
  }
  column.cut_top(gap);
  text(column.cut_top(28), "Mouse", colour::accent, Font::strong);
  help_line(column, "Add a box, or correct a target", "Drag");
  help_line(column, "Move a corner or marker finely", "Drag, Shift");
  help_line(column, "Draw the selected target anew", "Shift+Drag");
  help_line(column, "Add a target inside a box", "Ctrl+Drag");
  help_line(column, "With outlines: add a target", "Click");
  help_line(column, "Add a part to it", "Shift+Click");
  help_line(column, "Take a part away", "Right click");
  help_line(column, "Zoom picture, timeline or plot", "Wheel");
  help_line(column, "Pan", "Right drag");
}

void draw_dialog(Ui& ui, UnsavedDialog&) {
  Modal modal(ui, "Save your work?", {460, 176});
  paragraph(modal.space, fmt::format("The targets and tracks on {} have not been saved.", short_name(ui.now)),
            colour::dim, Font::body);
  if (modal.confirm("Save")) {
    ui.state.close_intent->saves_before = ui.now.saves;
    if (ui.now.project_file.empty())
      return modal.close(file_dialog(ui, workbench::Save{}, unused_path(ui, "", ".saccade")));
    ui.send(workbench::Save{ui.now.project_file});
    modal.close();
  } else if (button_left(modal.buttons, {.label = "Don't save", .tip = "D"}) || ui.input.pressed('D')) {
    complete_close(ui, true);
    modal.close();
  }
}

/// Throws InputError if the size is not one.
Measuring calibrated(Measuring measuring, const LengthDialog& dialog) {
  measuring.scale = {}, measuring.ruler = {}, measuring.plane = {};
  if (const auto* ruler = std::get_if<Ruler>(&dialog.marked)) {
    const auto [length, unit] = parse_length(dialog.length);
    measuring.ruler = {ruler->frame, ruler->from, ruler->to, length, unit};
  } else {
    const auto& plane = std::get<KnownPlane>(dialog.marked);
    const auto [width, height, unit] = parse_sides(dialog.length);
    measuring.plane = {plane.frame, plane.corners, width, height, unit};
  }
  return measuring;
}

void draw_dialog(Ui& ui, LengthDialog& dialog) {
  const bool is_ruler = std::holds_alternative<Ruler>(dialog.marked);
  Modal modal(ui, is_ruler ? "How long is this line?" : "How large is this rectangle?", {420, 200});
  text_field(next_row(modal.space), "##length", dialog.length,
             is_ruler ? "Such as 1.8 m, 250 cm or 8 ft" : "The first side and then the second: 23.77 x 10.97 m",
             modal.is_new);
  std::optional<Measuring> measuring;
  try {
    if (!dialog.length.empty()) measuring = calibrated(ui.now.document.measuring, dialog);
  } catch (const InputError& error) {
    paragraph(modal.space, error.what(), colour::warning);
  }
  if (!modal.confirm("Calibrate", measuring.has_value())) {
    ui.state.dialog_is_new = ui.input.pressed(key::enter);
    return;
  }
  ui.edit(project::SetMeasuring{*measuring});
  modal.close();
}

void draw_dialog(Ui& ui, GoToDialog& dialog) {
  Modal modal(ui, "Go to", {380, 190});
  text_field(next_row(modal.space), "##place", dialog.place, "A frame (120) or a time (4.5s, 1:30)", modal.is_new);
  std::optional<Position> place;
  try {
    if (!dialog.place.empty()) place = parse_position(dialog.place);
  } catch (const InputError&) {
    paragraph(modal.space, "Give a frame (120) or a time (4.5s, 1:30, 1:02:03.5).", colour::warning);
  }
  if (!modal.confirm("Go", place.has_value())) {
    // Enter takes the keyboard from the field, which a dialog that stays open needs back.
    ui.state.dialog_is_new = ui.input.pressed(key::enter);
    return;
  }
  ui.send(workbench::Play{false});
  ui.send(workbench::Seek{static_cast<int>(std::min<std::int64_t>(place->frame, project::last_frame)),
                          place->is_time ? std::optional(place->time_s) : std::nullopt});
  modal.close();
}

}  // namespace

Modal::Modal(Ui& ui, const std::string& title, Point size)
    : is_new(std::exchange(ui.state.dialog_is_new, false)), ui_(ui) {
  // One window over the whole screen, which keeps the mouse from the panels.
  const Rect screen{{}, ImGui::GetIO().DisplaySize};
  ImGui::SetNextWindowPos(screen.min);
  ImGui::SetNextWindowSize(screen.size());
  if (is_new) ImGui::SetNextWindowFocus();
  ImGui::Begin("dialog", nullptr, bare | ImGuiWindowFlags_NoBackground);
  ImGui::PushClipRect(screen.min, screen.max, false);
  fill(screen, colour::faded(colour::stage, 0.65F));
  const Rect card = Rect::around(screen.centre(), Rect{{}, screen.size() - Point(24, 24)}.clamp(size));
  fill(card, colour::panel, 10);
  outline(card, colour::hovered, 10);
  space = card.inset(22, 18);
  Rect head = next_row(space);
  if (button_right(head, {"##close", Icon::close, Emphasis::quiet}) || ui.input.pressed(key::escape)) close();
  text(head, title, colour::text, Font::strong);
}

Modal::~Modal() {
  ImGui::PopClipRect();
  ImGui::End();
  if (next_) ui_.show(std::move(*next_));
}

bool Modal::confirm(const std::string& label, bool enabled) {
  buttons = space.cut_bottom(control_height);
  space.cut_bottom(2 * gap);
  const bool pressed = button_right(buttons, {.label = label, .emphasis = Emphasis::primary, .enabled = enabled});
  if (button_right(buttons, {"Cancel"})) close();
  return pressed || (enabled && ui_.input.pressed(key::enter));
}

void dialog(Ui& ui) {
  std::visit([&](auto& open) { draw_dialog(ui, open); }, ui.state.dialog);
}

}  // namespace saccade::gui
