#include "gui/purposes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "document/gaps.hpp"
#include "gui/panels/style_tab.hpp"
#include "run/detectors.hpp"

namespace saccade::gui {
namespace {

/// Nothing is downloaded unless the person says so.
void find_faces(Ui& ui) {
  if (!ui.now.document.targets.empty() || !ui.now.search.classes.empty() || !ui.now.offline.empty()) return;
  const std::vector<std::string> faces{"face"};
  if (has_models_for(faces, ui.state.defaults.spec.fovea.model)) return ui.send(workbench::FindTargets{faces});
  ui.show(FindDialog{faces});
}

}  // namespace

void begin_purpose(Ui& ui) {
  UiState& state = ui.state;
  const Purpose purpose = state.source.purpose = std::exchange(state.next_purpose, Purpose::follow);
  if (purpose == Purpose::follow) return;
  state.tab = Tab::correct;
  const auto restyle = [&](RecordStyle style) {
    if (ui.now.project_file.empty() && ui.now.document.styling == Styling{})
      ui.edit(project::SetStyling{styling_in(ui, style)});
  };
  if (purpose == Purpose::hide) {
    restyle(RecordStyle::blur);
    find_faces(ui);
  } else if (purpose == Purpose::replace) {
    state.tool = TargetKind::quad;
    restyle(RecordStyle::pin);
  } else if (purpose == Purpose::measure) {
    state.tab = Tab::measure;
    state.measure_page = 0;
  } else if (ui.now.test) {
    state.tab = Tab::tune;
  } else {
    state.notify({workbench::Notice::Kind::warning,
                  "No ground truth was found for this. Open the clip's folder, or its ground truth, instead"});
  }
}

void pursue_purpose(Ui& ui) {
  SourceState& source = ui.state.source;
  if (source.purpose != Purpose::replace || ui.now.document.targets.empty()) return;
  if (std::exchange(source.has_shown_style, true)) return;
  ui.state.tab = Tab::style;
  ui.state.tool = TargetKind::box;
}

std::string finding_hint(const Ui& ui) {
  const project::Document& document = ui.now.document;
  const workbench::SearchStatus& search = ui.now.search;
  const bool hides = document.styling.hides_new_targets() && !ui.state.views.lifts_covers;
  const std::string finding = fmt::format("Finding every {}", fmt::join(search.classes, " and "));
  if (search.is_running) return finding + (hides ? "… Where it has not looked yet, all is covered" : "… Esc stops");
  if (ui.now.job || !ui.now.recording.empty()) return "";
  if (search.is_unfinished)
    return hides ? "Where Find has not looked yet, all is covered: T goes on"
                 : "Find has not looked at every frame: T goes on";
  if (document.watch == project::Watch::starting) return finding + "…";
  if (search.classes.empty() || !document.styling.hides_new_targets() || ui.state.tab != Tab::correct) return "";
  if (project::cover_without_place(document, ui.now.frame()) && !ui.now.source.live) return "";
  if (!hides)
    return document.targets.empty() ? ""
                                    : "Click the eye on a thumbnail to leave that one visible; U puts the covers back";
  if (ui.now.source.live) return finding + ". Drag a box round any that is missed";
  if (document.targets.empty() || ui.now.playing) return "";
  return "Press Space to watch, and drag a box round any that was missed. Then Export";
}

std::string purpose_hint(const Ui& ui) {
  const project::Document& document = ui.now.document;
  const project::Target* target = ui.selected();
  const bool is_live = ui.now.source.live;
  if (ui.now.job || !ui.now.recording.empty()) return "";
  const bool is_tracked = target && target->rows.first_from(0) != target->rows.last_until();
  switch (ui.state.source.purpose) {
    case Purpose::hide:
      if (!document.styling.any_effect(is_cover)) return "";
      if (!target) return "Drag a box round each face that you want to hide";
      if (is_live || is_tracked || target->is_found) return "";
      return "Draw the other faces too, then press Export: it tracks them and hides them";
    case Purpose::replace:
      if (!is_pin(document.styling.effect) || !ui.state.source.draft.corners.empty()) return "";
      if (!target) return "Click the top left corner of the screen, and then the others, clockwise";
      if (document.styling.effect.image.empty()) return "Choose an image or a video for it, in the Style tab";
      return is_live || is_tracked ? "" : "Press Space to see it play, and then Export";
    case Purpose::measure:
      if (ui.state.tab != Tab::measure) return "";
      if (!target) return "Drag a box round what moves, then press T to track it";
      if (!is_tracked || document.measuring.unit() != "px" || ui.now.playing) return "";
      return "For real units, press Ruler and drag along a known length";
    default:
      return "";
  }
}

}  // namespace saccade::gui
