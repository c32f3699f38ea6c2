#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "gui/dialogs/dialogs.hpp"
#include "gui/panels/style_tab.hpp"
#include "gui/widgets.hpp"
#include "io/text.hpp"
#include "run/detectors.hpp"

namespace saccade::gui {
namespace {

/// Those that the text names as the command line would, such as "people" or "cars, trucks".
std::vector<std::string> classes_typed(std::string_view text) try {
  return parse_classes(text);
} catch (const InputError&) {
  return {};
}

/// Faces and people first, and then by the alphabet.
std::vector<std::string_view> classes_matching(std::string_view filter, std::span<const std::string> typed) {
  const auto is_same_letter = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  std::vector<std::string_view> names;
  std::ranges::copy_if(detectable_classes(), std::back_inserter(names), [&](std::string_view name) {
    return filter.empty() || !std::ranges::search(name, filter, is_same_letter).empty() ||
           std::ranges::count(typed, name) > 0;
  });
  std::ranges::sort(names, {},
                    [](std::string_view name) { return std::tuple(name != "face", name != "person", name); });
  return names;
}

void class_buttons(FindDialog& dialog, std::span<const std::string_view> names, const Rect& area) {
  constexpr int columns = 4;
  ScrollArea list(area, "classes");
  if (names.empty()) paragraph(list.space, "Saccade cannot find that. Close this, and drag a box round it instead.");
  const float pitch = std::floor((list.space.width() + gap) / columns);
  Rect row;
  for (int place = 0; const std::string_view view : names) {
    if (place++ % columns == 0) row = next_row(list.space, 26);
    const std::string name(view);
    const bool is_chosen = std::ranges::count(dialog.classes, name) > 0;
    if (!button(row.cut_left(pitch).cut_left(pitch - gap),
                {name, Icon::none, is_chosen ? Emphasis::primary : Emphasis::normal}))
      continue;
    if (std::erase(dialog.classes, name) == 0) dialog.classes.push_back(name);
  }
}

/// What has to be downloaded first, such as "the model for faces (233 kB)". Empty if nothing has.
std::string missing_models(const Ui& ui, std::span<const std::string> classes) {
  std::vector<std::string> models;
  for (const PublishedModel* model : models_for(classes)) {
    if (!ui.state.defaults.spec.fovea.model.has_file(*model))
      models.push_back(fmt::format("{} ({})", model->role, model->size_text()));
  }
  return fmt::to_string(fmt::join(models, " and "));
}

std::string find_summary(const Ui& ui, std::span<const std::string> classes, const std::string& missing) {
  if (classes.empty()) return "Choose one or more.";
  std::string words = fmt::format("To find: {}.", fmt::join(classes, ", "));
  if (!missing.empty()) words += fmt::format(" That first downloads {} from the Hugging Face Hub, once.", missing);
  const auto replaced = std::ssize(project::found_as(ui.now.document, classes));
  if (replaced > 0 && ui.now.source.seekable)
    words += fmt::format(" It replaces the {} found before, and that cannot be undone.", counted(replaced, "target"));
  return words;
}

}  // namespace

void draw_dialog(Ui& ui, FindDialog& dialog) {
  Modal modal(ui, "What should Saccade find?", {620, 480});
  text_field(next_row(modal.space), "##filter", dialog.filter, "Type to narrow the list", modal.is_new);
  const std::vector<std::string> typed = classes_typed(dialog.filter);
  const std::vector<std::string_view> names = classes_matching(trimmed(dialog.filter), typed);
  // Typing a name, or enough of one, does in place of a click.
  std::vector<std::string> classes = dialog.classes.empty() ? typed : dialog.classes;
  if (classes.empty() && names.size() == 1) classes.emplace_back(names.front());
  const std::string missing = missing_models(ui, classes);
  const bool is_confirmed =
      modal.confirm(missing.empty() ? "Find" : "Download and find", !classes.empty() && !ui.now.model_work);
  const bool has_cover = ui.now.document.styling.hides_new_targets();
  if (!has_cover) toggle(modal.buttons.cut_left(160), "Blur what is found", dialog.blurs);
  if (!has_cover) modal.buttons.cut_left(2 * gap);
  if (ui.now.document.watch != project::Watch::none &&
      button_left(modal.buttons, {.label = "Stop finding", .tip = "What was found ends here. Not under a cover"})) {
    ui.edit(project::Find{});
    modal.close();
  }
  Rect foot = modal.space.cut_bottom(44);
  foot.cut_top(2 * gap);
  paragraph(foot, find_summary(ui, classes, missing), colour::text);
  class_buttons(dialog, names, modal.space);
  if (!is_confirmed) {
    ui.state.dialog_is_new = ui.input.pressed(key::enter);
    return;
  }
  if (dialog.blurs && !has_cover) {
    Styling styling = styling_in(ui, RecordStyle::blur);
    styling.invert = false;
    ui.edit(project::SetStyling{styling});
  }
  ui.send(workbench::FindTargets{classes});
  modal.close();
}

}  // namespace saccade::gui
