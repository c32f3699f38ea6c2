#include <fmt/format.h>

#include "gui/actions.hpp"
#include "gui/panels/found_targets.hpp"
#include "gui/panels/panels.hpp"
#include "gui/panels/picking.hpp"
#include "gui/panels/style_tab.hpp"
#include "workbench/user_state.hpp"

namespace saccade::gui {
namespace {

void target_row(Ui& ui, TargetId id, const project::Target& target, Rect row) {
  if (list_row(row, fmt::format("target {}", id), id == ui.state.source.selected).clicked)
    ui.state.source.selected = id;
  row = row.inset(10, 0);
  draw_icon(icon_of(target.kind()), row.cut_left(10).centre(), colour::of_target(id));
  row.cut_left(10);
  const int frame = ui.now.frame();
  if (const Observation* found = target.rows.find(frame)) {
    progress_bar(Rect::around(row.cut_right(36).centre(), {36, 4}), found->confidence, colour::of(found->state));
    const ImU32 ink = found->state == TrackState::tracking ? colour::dim : colour::of(found->state);
    const bool is_given = found->state == TrackState::tracking && found->origin != Origin::tracked;
    const std::string_view given = found->origin == Origin::drawn ? "drawn" : "imported";
    text(row.cut_right(76).inset(4, 0), is_given ? given : state_name(found->state), ink, Font::small);
  } else {
    text(row.cut_right(80), target.absent_at(frame) ? "absent" : "not tracked", colour::faint, Font::small,
         Align::right);
  }
  text(row, label_of(id, target));
}

void target_list(Ui& ui, Rect& space) {
  const auto& targets = ui.now.document.targets;
  const std::vector<TargetId> found = found_to_list(ui.now);
  const bool has_tiles = !found.empty() || ui.now.document.watch != project::Watch::none;
  Rect title = heading(space, "Targets");
  if (!targets.empty()) text(title, std::to_string(targets.size()), colour::faint, Font::small, Align::right);
  if (has_tiles && actions::lift_covers.available(ui)) {
    Rect slot = Rect::around(title.centre(), {170, 24});
    const bool lifted = ui.state.views.lifts_covers;
    action_button(
        ui, actions::lift_covers, slot,
        {lifted ? "Put the covers back" : "See who is who", Icon::none, lifted ? Emphasis::chosen : Emphasis::normal},
        button_across);
  }
  const bool is_long = targets.size() > 4 || has_tiles;
  const float row_height = is_long ? 22 : 32;
  const float most_rows = std::max(std::floor(space.height() * ui.state.list_share / row_height), 3.0F);
  const float rows = has_tiles ? most_rows : std::clamp(static_cast<float>(targets.size()), 3.0F, most_rows);
  const Rect area = space.cut_top(rows * row_height);
  const Rect divider = space.cut_top(2 * gap);
  if (is_long) {
    const Touch state = touch(divider, "divider");
    tooltip("Drag to make the list longer or shorter");
    fill(Rect::around(divider.centre(), {36, 3}), state.hovered || state.held ? colour::dim : colour::hovered, 1.5F);
    if (state.held) {
      ui.state.list_share = std::clamp((ui.input.pointer.y - area.min.y) / (space.max.y - area.min.y), 0.1F, 0.9F);
    }
  }
  ScrollArea list(area, "targets");
  const bool newly_selected =
      ui.selected() && std::exchange(ui.state.source.listed, ui.state.source.selected) != ui.state.source.selected;
  if (targets.empty()) {
    outline(list.space, colour::line, 8);
    const char* for_box = ui.now.document.fovea ? "Click or drag to add one" : "Drag on the picture to add one";
    const std::array ways{for_box, "Click four corners to add one", "Click on the picture to add one"};
    text(list.space, ways.at(static_cast<std::size_t>(ui.state.tool)), colour::faint, Font::small, Align::centre);
  }
  for (const auto& [id, target] : targets) {
    if (target.is_found) continue;
    const Rect row = list.space.cut_top(row_height);
    if (is_visible(row)) target_row(ui, id, target, row);
    if (newly_selected && id == ui.state.source.selected) list.reveal(row);
  }
  found_tiles(ui, found, list, newly_selected);
}

void name_field(Ui& ui, const Rect& rect) {
  SourceState& state = ui.state.source;
  project::Rename name = state.typed_name.value_or(project::Rename{*state.selected, ui.selected()->name});
  const std::string hint = label_of(name.target, project::Target{});
  if (text_field(rect, "##name", name.name, hint.c_str(), std::exchange(state.renaming, false))) {
    state.typed_name = name;
  } else if (std::exchange(state.typed_name, std::nullopt)) {
    const project::Target* target = ui.now.document.find(name.target);
    if (target && target->name != name.name) ui.edit(name);
  }
}

void button_pair(Ui& ui, Rect& space, const Action& left, const char* left_label, const Action& right,
                 const char* right_label) {
  Rect row = next_row(space);
  Rect half = row.cut_left(std::floor((row.width() - gap) / 2));
  row.cut_left(gap);
  action_button(ui, left, half, {left_label}, button_across);
  action_button(ui, right, row, {right_label}, button_across);
}

void outline_controls(Ui& ui, Rect& space) {
  if (!ui.now.offline.empty()) return;
  heading(space, "Outlines");
  if (!ui.now.has_model) {
    if (button(next_row(space), {.label = "Download the model (156 MB)", .enabled = !ui.now.model_work}))
      ui.send(workbench::FetchModel{});
    return tooltip("SAM 2.1, from the Hugging Face Hub. It outlines anything at one click, and tracks more surely.");
  }
  bool on = ui.now.document.fovea;
  if (toggle(next_row(space, 27), "Outline and select by click", on)) toggle_fovea(ui);
  tooltip("It applies to what is tracked from now on.  ·  M");
  if (!on) return;
  if (bool sparse = ui.now.document.is_sparse(); toggle(next_row(space, 27), "Only on some frames", sparse)) {
    ui.edit(project::UseFovea{true, {}, sparse ? Schedule::sparse : Schedule::every_frame});
  }
  tooltip("Many times as fast. The outlines between those frames are only carried along.");
  paragraph(space, "W steps from a detail to the whole. Shift+click adds a part, and a right click takes one away.");
}

void plane_switches(Ui& ui, Rect& space) {
  space.cut_top(gap);
  if (toggle(space.cut_top(27), "Grid on the plane", ui.state.grid)) workbench::remember_switch("grid", ui.state.grid);
  if (toggle(space.cut_top(27), "See it square on", ui.state.square_on))
    workbench::remember_switch("square-on", ui.state.square_on);
  tooltip("The surface stands still in that view for as long as the track holds.");
}

void correct_tab(Ui& ui, Rect& space) {
  if (!ui.selected()) {
    space.cut_top(gap);
    paragraph(
        space,
        "Find a frame on which the target is plain to see, draw a snug box round it, and play. A quad follows a "
        "sign or a screen in perspective, and a marker follows one spot. Find adds every face, person or car for you.");
    space.cut_top(gap);
    return outline_controls(ui, space);
  }
  heading(space, "Name");
  name_field(ui, next_row(space));
  if (!ui.selected()->is_found) {
    heading(space, "Track");
    button_pair(ui, space, actions::track_backwards, "Backwards", actions::track_forwards, "Forwards");
  }
  heading(space, fmt::format("On frame {}", ui.now.frame()));
  button_pair(ui, space, actions::keyframe, "Add keyframe", actions::remove_keyframe, "Remove it");
  button_pair(ui, space, actions::start_target, "Start here", actions::end_target, "End here");
  button_pair(ui, space, actions::mark_absent, "Mark absent", actions::split_target, "Split here");
  button_pair(ui, space, actions::merge_targets, "Merge with…", actions::swap_targets, "Swap with…");
  space.cut_top(gap);
  constexpr std::array advice{
      "Move or resize the box to correct it, or hold Shift and draw it anew. Only the frames up to the "
      "neighbouring keyframes are tracked again.",
      "Drag a corner to correct it, or hold Shift and click the corners anew. The change is spread as far as the "
      "neighbouring keyframes.",
      "Drag the marker to correct it, or hold Shift and click. The change is spread as far as the neighbouring "
      "keyframes."};
  paragraph(space, advice.at(static_cast<std::size_t>(ui.selected()->kind())));
  if (ui.selected()->kind() == TargetKind::quad) plane_switches(ui, space);
  space.cut_top(2 * gap);
  Rect row = next_row(space);
  action_button(ui, actions::delete_target, row, {"Delete target"}, button_across);
  if (!ui.selected()->is_surface()) outline_controls(ui, space);
}

void stage_times(const std::vector<StageTime>& stages, Rect& space) {
  if (stages.empty()) return paragraph(space, "Play or step on to time the stages.", colour::faint);
  const float longest = std::ranges::max(stages, {}, &StageTime::milliseconds).milliseconds;
  for (const StageTime& stage : stages) {
    Rect row = space.cut_top(17);
    text(row.cut_left(110), stage.name, colour::dim, Font::small);
    text(row.cut_right(66), fmt::format("{:.3f} ms", stage.milliseconds), colour::dim, Font::small, Align::right);
    progress_bar(row.inset(0, 6.5F), longest > 0 ? stage.milliseconds / longest : 0);
  }
}

void inspect_tab(Ui& ui, Rect& space) {
  const auto option = [&](const char* label, bool& on, const char* tip) {
    const bool changed = toggle(space.cut_top(27), label, on);
    tooltip(tip);
    return changed;
  };
  workbench::Inspect& views = ui.state.views;
  if (option("Trails", ui.state.trails, "Where each target has been in the last two seconds."))
    workbench::remember_switch("trails", ui.state.trails);
  if (option("Particles", views.particles,
             "The filter's guesses at the centre, or at the corners. Heavier dots are whiter."))
    workbench::remember_switch("particles", ui.state.chosen_particles.emplace(views.particles));
  if (ui.selected() && ui.selected()->is_surface()) {
    option("Patches", views.patches, "Where parts of the surface were matched: kept (blue), or rejected (crossed).");
  } else {
    option("Likelihood map", views.likelihood, "How much each place looks like the selected target: light is alike.");
    option("SSD surface", views.ssd, "How well the template fits at each shift from the estimate: light is close.");
    option("Variance pre-filter", views.prefilter,
           "While the target is lost: the windows that the search keeps (blue), and skips as too flat (hatched).");
    option("Template bank", views.templates, "The views of the selected target that the matcher remembers.");
    option("Outline memory", views.fovea,
           "As it tracks with outlines: the crop that the network gets, and the masks that it remembers.");
  }
  option("Motion field", views.motion, "Where every pixel has come from, by dense block matching. Hue is direction.");
  option("Time per stage", views.stages, "Timing each stage slows the GPU, which then launches its kernels singly.");
  space.cut_top(gap);
  if (views.stages) stage_times(ui.now.insight->stages, space);
  space.cut_top(gap);
  if (views.particles && ui.selected() && ui.selected()->is_surface() && ui.now.insight->quad_clouds.empty())
    paragraph(space, "A quad or a marker has particles only on the frames where it has to be searched for.",
              colour::faint);
  if (ui.now.insight->retracked) {
    paragraph(space, "The row on this frame is stored, so the views come from a spare tracker that starts from it.",
              colour::faint);
    if (views.fovea) paragraph(space, "The outline memory shows only on a frame as it is tracked.", colour::faint);
  }
}

void tune_tab(Ui& ui, Rect& space) {
  Tuning tuning = ui.now.document.tuning;
  space.cut_top(gap);
  const float doublings = std::log2(static_cast<float>(max_particles) / min_particles);
  const float particle_share = std::log2(static_cast<float>(tuning.particles) / min_particles) / doublings;
  if (const auto share = slider(next_row(space, 44), "Particles", std::to_string(tuning.particles), particle_share)) {
    tuning.particles = min_particles << std::lround(*share * doublings);
  }
  tooltip("For each target. More cope better with erratic motion, and take longer.");
  const auto scale = [&](const char* label, float& value, float least, const char* tip) {
    constexpr float most = 4;
    if (const auto share = slider(next_row(space, 44), label, fmt::format("{:g}×", value), value / most)) {
      value = std::max(std::round(*share * most * 10) / 10, least);
    }
    tooltip(tip);
  };
  scale("Motion", tuning.motion, 0.1F, "How far a target may move in a frame. Raise it for fast or jerky ones.");
  scale("Learning rate", tuning.learning_rate, 0,
        "How fast changes of appearance are learned. Lower it if the box drifts.");
  scale("Pre-filter", tuning.prefilter, 0, "How readily the search for a lost target skips flat places. 0 skips none.");
  space.cut_top(gap);
  if (button(next_row(space), {.label = "Reset to the defaults", .enabled = tuning != Tuning{}})) tuning = {};
  paragraph(space, ui.now.test
                       ? "After a change, press V to run the clip again. The earlier run is kept beside it."
                       : "Changes apply to the frames tracked from now on. Add a keyframe to track a stretch again.");
  if (tuning != ui.now.document.tuning) ui.edit(project::Tune{tuning});
}

}  // namespace

void side_panel(Ui& ui, const Rect& area) {
  fill(area, colour::panel);
  fill(Rect(area).cut_left(1), colour::line);
  Rect space = area.inset(14, 8);
  target_list(ui, space);
  int tab = static_cast<int>(ui.state.tab);
  if (segments(next_row(space), std::array{"Correct", "Style", "Review", "Inspect", "Tune", "Measure"}, tab))
    ui.state.tab = static_cast<Tab>(tab);
  ScrollArea page(space, "page");
  std::array{correct_tab, style_tab, review_tab, inspect_tab, tune_tab, measure_tab}.at(
      static_cast<std::size_t>(ui.state.tab))(ui, page.space);
}

}  // namespace saccade::gui
