#include "gui/presenting.hpp"

#include <fmt/format.h>

#include "gui/actions.hpp"
#include "gui/dialogs/dialogs.hpp"
#include "gui/widgets.hpp"

namespace saccade::gui {
namespace {

constexpr int number_keys = 10;

/// Where several share the key, each press takes the next.
std::optional<TargetId> target_of_key(const Ui& ui, int digit, std::optional<TargetId> chosen) {
  std::vector<TargetId> ids;
  for (const auto& [id, target] : ui.now.document.targets) {
    if (id % number_keys == digit && target.rows.find(ui.now.frame())) ids.push_back(id);
  }
  if (ids.empty()) return std::nullopt;
  const auto place = std::ranges::find(ids, chosen);
  return place == ids.end() || place + 1 == ids.end() ? ids.front() : place[1];
}

void choose_target(Ui& ui, int digit) {
  Styling styling = ui.now.document.styling;
  const bool follows = styling.effect.style == RecordStyle::follow;
  const double time_s = ui.now.picture->frame.time_s;
  const std::optional<TargetId> id =
      target_of_key(ui, digit, follows ? styling.framing.target_at(time_s) : ui.state.source.selected);
  if (!id)
    return ui.state.notify({workbench::Notice::Kind::warning, fmt::format("This frame has no target {}", digit)});
  ui.state.source.selected = id;
  if (!follows) return;
  if (!ui.now.playing && ui.now.frame() <= ui.now.document.range.first) {
    styling.framing.follow_throughout(*id);
  } else {
    styling.framing.hand_over(*id, time_s);
  }
  if (styling != ui.now.document.styling) ui.edit(project::SetStyling{styling});
}

}  // namespace

void choose_by_number(Ui& ui) {
  if (!ui.now.picture || ui.has_dialog() || ImGui::GetIO().WantTextInput) return;
  for (const Chord& chord : ui.input.chords) {
    if (chord.is_digit() && !chord.ctrl) choose_target(ui, chord.key - '0');
  }
}

std::string follow_note(const Styling& styling, std::span<const Observation> tracks, const Observation& track) {
  if (styling.effect.style != RecordStyle::follow || tracks.size() < 2) return "";
  if (track.id == styling.framing.target_at(track.time_s)) return "  ·  followed";
  return fmt::format("  ·  press {}", track.id % number_keys);
}

void draw_dialog(Ui& ui, OutputDialog& /*dialog*/) {
  const std::vector<std::string>& screens = ui.display.screens;
  Modal modal(ui, "Output window", {480, 192 + (control_height + gap) * static_cast<float>(screens.size())});
  paragraph(modal.space,
            "It shows only the picture, in the chosen style, for a projector or for screen sharing. In the Follow "
            "style, a target's number key makes the picture glide to it.",
            colour::dim);
  modal.space.cut_top(2 * gap);
  const auto offer = [&](const std::string& label, std::optional<int> place, int key) {
    const Emphasis emphasis = ui.state.output == place ? Emphasis::chosen : Emphasis::normal;
    if (!button(next_row(modal.space), {label, Icon::none, emphasis, chord_text({key})}) && !ui.input.pressed(key))
      return;
    ui.state.output = place;
    modal.close();
  };
  offer("Closed", std::nullopt, 'C');
  offer("In a window", 0, 'W');
  for (int number = 1; const std::string& screen : screens) {
    offer(fmt::format("On the whole of screen {}: {}", number, screen), number, '0' + number);
    ++number;
  }
}

}  // namespace saccade::gui
