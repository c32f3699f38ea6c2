#include "gui/actions.hpp"

#include <fmt/format.h>

#include "gui/closing.hpp"
#include "gui/dialogs/dialogs.hpp"
#include "gui/pairing.hpp"
#include "gui/panels/found_targets.hpp"
#include "gui/panels/picking.hpp"
#include "gui/panels/truth_panel.hpp"

namespace saccade::gui {
namespace {

using namespace workbench;

constexpr bool ctrl = true;
constexpr bool shift = true;
constexpr bool plain = false;

bool always(const Ui&) { return true; }
bool has_source(const Ui& ui) { return ui.now.picture.has_value(); }
bool has_pictures(const Ui& ui) { return has_source(ui) && ui.now.offline.empty(); }
bool has_file(const Ui& ui) { return has_source(ui) && !ui.now.source.live; }
bool has_target(const Ui& ui) { return has_source(ui) && ui.selected(); }
bool has_lane(const Ui& ui) { return has_file(ui) && has_target(ui); }
bool can_track(const Ui& ui) { return has_file(ui) && has_pictures(ui) && has_target(ui); }
bool has_row(const Ui& ui) { return has_target(ui) && ui.selected()->rows.find(ui.now.frame()); }
bool has_pair(const Ui& ui) { return has_lane(ui) && ui.now.document.targets.size() > 1; }
TargetId selected(const Ui& ui) { return *ui.state.source.selected; }

void go_to(Ui& ui, int frame) {
  ui.send(Play{false});
  ui.send(Seek{frame});
}

void toggle_play(Ui& ui) {
  std::shared_ptr<const Snapshot>& frozen = ui.state.source.frozen;
  if (ui.now.source.live && ui.now.playing) {
    frozen = frozen ? nullptr : ui.snapshot;
  } else {
    ui.send(Play{!ui.now.playing});
  }
}

/// After the last comes the first.
void go_to_doubt(Ui& ui, int direction) {
  if (ui.now.test) {
    if (const std::optional<int> frame = next_failure(ui, direction)) return go_to(ui, *frame);
    return ui.state.notify({Notice::Kind::done, "This run has no failure so far"});
  }
  auto doubt = ui.now.document.next_doubt(ui.now.frame(), direction);
  if (!doubt) doubt = ui.now.document.next_doubt(direction > 0 ? -1 : project::last_frame, direction);
  if (!doubt) return ui.state.notify({Notice::Kind::done, "The tracker is sure of every frame so far"});
  go_to(ui, doubt->first);
  ui.state.source.selected = doubt->second;
}

/// The nearest key of the map after `key` or before it, if there is one.
std::optional<int> neighbour(const auto& map, int key, int direction) {
  const auto bound = direction > 0 ? map.upper_bound(key) : map.lower_bound(key);
  if (bound == (direction > 0 ? map.end() : map.begin())) return std::nullopt;
  return direction > 0 ? bound->first : std::prev(bound)->first;
}

void go_to_keyframe(Ui& ui, int direction) {
  if (const auto frame = neighbour(ui.selected()->keyframes, ui.now.frame(), direction)) go_to(ui, *frame);
}

void select_neighbour(Ui& ui, int direction) {
  if (const auto id = neighbour(ui.now.document.targets, selected(ui), direction)) ui.state.source.selected = id;
}

void mark(Ui& ui, bool in) {
  const int frame = ui.now.frame();
  const auto [first, last] = ui.now.document.range;
  ui.edit(project::SetRange{in ? project::Range{frame, last < frame ? project::last_frame : last}
                               : project::Range{first > frame ? 0 : first, frame}});
}

void back_out(Ui& ui) {
  SourceState& source = ui.state.source;
  if (source.drag || source.measure.tool != MarkingTool::none) {
    source.drag.reset();
    source.measure.tool = MarkingTool::none;
  } else if (source.pairing) {
    source.pairing.reset();
  } else if (!source.draft.corners.empty()) {
    source.draft.corners.pop_back();
  } else if (ui.state.full_screen) {
    ui.state.full_screen = false;
  } else {
    ui.send(Cancel{});
  }
}

template <TargetKind kind>
void choose_tool(Ui& ui) {
  ui.state.tool = kind;
  ui.state.source.draft = {};
  ui.state.source.measure.tool = MarkingTool::none;
}

void toggle_recording(Ui& ui) {
  if (!ui.now.recording.empty()) return ui.send(StopRecording{});
  RecordOptions options = record_options(ui);
  options.path = unused_video_path(ui, options.styling);
  ui.send(Record{options});
  if (!ui.now.playing) ui.send(Play{});
}

void show_export(Ui& ui, bool tracks) {
  ui.show(ExportDialog{tracks || !has_pictures(ui), record_options(ui), ui.state.track_file});
}

}  // namespace

namespace actions {

const Action play{"Play or pause", {' '}, has_source, toggle_play};
const Action step_back{"One frame back", {key::left}, has_file, [](Ui& ui) { ui.send(Step{-1}); }};
const Action step_forward{"One frame on", {key::right}, has_file, [](Ui& ui) { ui.send(Step{1}); }};
const Action jump_back{"Ten frames back", {key::left, plain, shift}, has_file, [](Ui& ui) { ui.send(Step{-10}); }};
const Action jump_forward{"Ten frames on", {key::right, plain, shift}, has_file, [](Ui& ui) { ui.send(Step{10}); }};
const Action to_start{"Go to the start", {key::home}, has_file, [](Ui& ui) { go_to(ui, ui.now.document.range.first); }};
const Action to_end{"Go to the end", {key::end}, has_file, [](Ui& ui) {
                      go_to(ui, std::min(ui.now.document.range.last, ui.now.last_frame()));
                    }};
const Action mark_in{"Set the in point", {'I'}, has_file, [](Ui& ui) { mark(ui, true); }};
const Action mark_out{"Set the out point", {'O'}, has_file, [](Ui& ui) { mark(ui, false); }};
const Action clear_range{"Clear in and out",
                         {'X'},
                         [](const Ui& ui) { return has_file(ui) && ui.now.document.range != project::Range{}; },
                         [](Ui& ui) { ui.edit(project::SetRange{}); }};
const Action next_doubt{"Next stretch to check",
                        {'N'},
                        [](const Ui& ui) { return has_file(ui) && (has_target(ui) || ui.now.test); },
                        [](Ui& ui) { go_to_doubt(ui, 1); }};
const Action previous_doubt{
    "Previous stretch to check", {'N', plain, shift}, next_doubt.available, [](Ui& ui) { go_to_doubt(ui, -1); }};
const Action next_keyframe{"Next keyframe", {key::right, ctrl}, has_lane, [](Ui& ui) { go_to_keyframe(ui, 1); }};
const Action previous_keyframe{
    "Previous keyframe", {key::left, ctrl}, has_lane, [](Ui& ui) { go_to_keyframe(ui, -1); }};
const Action fit{"Fit picture, timeline and plot", {'F'}, has_source, [](Ui& ui) {
                   ui.state.source.view = {};
                   ui.state.source.time = {};
                   ui.state.source.measure.zoom.reset();
                 }};

const Action go_to_place{"Go to a frame or a time", {'G'}, has_file, [](Ui& ui) { ui.show(GoToDialog{}); }};
const Action full_screen{"Full screen, without the panels", {key::f11}, has_source, [](Ui& ui) {
                           ui.state.full_screen = !ui.state.full_screen;
                         }};
const Action output_window{
    "Output window, for a projector", {'P', ctrl}, has_source, [](Ui& ui) { ui.show(OutputDialog{}); }};
const Action show_style{"See the style, or the boxes", {'L'}, has_source, [](Ui& ui) {
                          ui.state.tab = ui.state.tab == Tab::style ? Tab::correct : Tab::style;
                        }};

const Action lift_covers{"Look under the covers, or put them back",
                         {'U'},
                         [](const Ui& ui) {
                           return has_source(ui) && ui.now.document.styling.any_effect(is_cover) &&
                                  !ui.state.full_screen;
                         },
                         [](Ui& ui) { ui.state.views.lifts_covers = !ui.state.views.lifts_covers; }};

const Action find{"Find faces, people and more", {'F', ctrl}, has_pictures, [](Ui& ui) { ui.show(FindDialog{}); }};
const Action box_tool{"Add boxes", {'R'}, has_pictures, choose_tool<TargetKind::box>};
const Action quad_tool{"Add quads: flat surfaces", {'Q'}, has_pictures, choose_tool<TargetKind::quad>};
const Action marker_tool{"Add markers: points", {'P'}, has_pictures, choose_tool<TargetKind::marker>};

const Action track_forwards{
    "Track all targets forwards",
    {'T'},
    [](const Ui& ui) { return can_track(ui) || (has_pictures(ui) && ui.now.search.is_unfinished); },
    [](Ui& ui) { ui.send(TrackClip{}); }};
const Action track_backwards{
    "Track the target backwards", {'T', plain, shift}, can_track, [](Ui& ui) { ui.send(TrackClip{-1, selected(ui)}); }};
const Action track_both_ways{"Track all targets both ways", {'B'}, can_track, [](Ui& ui) { ui.send(TrackBothWays{}); }};
const Action run_again{"Run a test clip again",
                       {'V'},
                       [](const Ui& ui) { return has_file(ui) && has_pictures(ui) && ui.now.test; },
                       run_test_again};
const Action cancel{"Cancel a drag, a corner or a job", {key::escape}, has_source, back_out};
const Action next_target{"Select the next target", {key::down}, has_target, [](Ui& ui) { select_neighbour(ui, 1); }};
const Action previous_target{
    "Select the previous target", {key::up}, has_target, [](Ui& ui) { select_neighbour(ui, -1); }};
const Action keyframe{
    "Make a keyframe of it as it is",
    {'K'},
    [](const Ui& ui) { return has_row(ui) && has_pictures(ui); },
    [](Ui& ui) {
      ui.send(Draw{selected(ui), ui.now.picture->frame, ui.selected()->rows.find(ui.now.frame())->geometry});
    }};
const Action remove_keyframe{
    "Remove this keyframe",
    {'K', plain, shift},
    [](const Ui& ui) { return can_track(ui) && ui.selected()->keyframes.contains(ui.now.frame()); },
    [](Ui& ui) { ui.edit(project::RemoveKeyframe{selected(ui), ui.now.frame()}); }};
const Action fovea{"Outlines on or off",
                   {'M'},
                   [](const Ui& ui) { return has_pictures(ui) && (ui.now.has_model || ui.now.document.fovea); },
                   toggle_fovea};
const Action extent{"Outline a detail, a part or the whole",
                    {'W'},
                    [](const Ui& ui) { return has_source(ui) && can_pick(ui); },
                    step_extent};
const Action mark_absent{"Absent until the next keyframe",
                         {'A'},
                         [](const Ui& ui) { return has_target(ui) && !ui.selected()->absent_at(ui.now.frame()); },
                         [](Ui& ui) { ui.edit(project::MarkAbsent{selected(ui), ui.now.frame()}); }};
const Action end_target{"End the target on this frame", {'E'}, has_target, [](Ui& ui) {
                          ui.edit(project::End{selected(ui), ui.now.frame()});
                        }};
const Action start_target{"Start the target on this frame", {'S'}, has_lane, [](Ui& ui) {
                            ui.edit(project::Start{selected(ui), ui.now.frame()});
                          }};
const Action split_target{"Make a new target of it from here", {'C'}, has_lane, [](Ui& ui) {
                            ui.edit(project::Split{selected(ui), ui.now.frame(), ui.now.next_id});
                          }};
const Action merge_targets{"Merge another target into it", {'J'}, has_pair, begin_merge};
const Action swap_targets{"Swap it with another from here", {'Y'}, has_pair, begin_swap};
const Action hide_target{
    "Hide it, or leave it visible", {'H'}, has_target, [](Ui& ui) { toggle_hiding(ui, selected(ui)); }};
const Action rename{"Rename the target", {key::f2}, has_target, [](Ui& ui) {
                      ui.state.tab = Tab::correct;
                      ui.state.source.renaming = true;
                    }};
const Action delete_target{
    "Delete the target", {key::erase}, has_target, [](Ui& ui) { ui.edit(project::Delete{selected(ui)}); }};
const Action undo{
    "Undo", {'Z', ctrl}, [](const Ui& ui) { return ui.now.can_undo; }, [](Ui& ui) { ui.edit(project::Undo{}); }};
const Action redo{
    "Redo", {'Z', ctrl, shift}, [](const Ui& ui) { return ui.now.can_redo; }, [](Ui& ui) { ui.edit(project::Redo{}); }};

const Action open{"Open a video or project", {'O', ctrl}, always, [](Ui& ui) { ask_for_file(ui, ui.state.defaults); }};
const Action save{"Save the project", {'S', ctrl}, has_source, [](Ui& ui) {
                    if (ui.now.project_file.empty()) return save_as.run(ui);
                    ui.send(Save{ui.now.project_file});
                  }};
const Action save_as{"Save under a new name", {'S', ctrl, shift}, has_source, [](Ui& ui) {
                       ask_for_file(ui, Save{}, unused_path(ui, "", ".saccade"));
                     }};
const Action import_tracks{"Import tracks",
                           {'I', ctrl},
                           [](const Ui& ui) { return has_file(ui) && has_pictures(ui); },
                           [](Ui& ui) { ask_for_file(ui, ImportTracks{}); }};
const Action export_video{"Export a video", {'E', ctrl}, has_source, [](Ui& ui) { show_export(ui, false); }};
const Action export_tracks{"Export the tracks", {'E', ctrl, shift}, has_source, [](Ui& ui) { show_export(ui, true); }};
const Action record{"Record what plays, or stop", {'R', ctrl}, has_pictures, toggle_recording};
const Action close{"Back to the start screen", {'W', ctrl}, has_source, [](Ui& ui) { request_close(ui, {}); }};
const Action quit{"Quit", {'Q', ctrl}, always, [](Ui& ui) { request_close(ui, {.quit = true}); }};
const Action help{"Show the shortcuts", {key::f1}, always, [](Ui& ui) { ui.show(HelpDialog{}); }};

}  // namespace actions

std::vector<ActionGroup> action_groups() {
  using namespace actions;
  return {{"Move about",
           {&play,          &step_back,         &step_forward, &jump_back,      &jump_forward, &to_start,
            &to_end,        &go_to_place,       &next_doubt,   &previous_doubt, &next_target,  &previous_target,
            &next_keyframe, &previous_keyframe, &mark_in,      &mark_out,       &clear_range,  &fit,
            &show_style,    &lift_covers,       &full_screen,  &output_window}},
          {"Track and correct",
           {&actions::find,   &box_tool,    &quad_tool,       &marker_tool,  &track_forwards,  &track_backwards,
            &track_both_ways, &run_again,   &cancel,          &keyframe,     &remove_keyframe, &fovea,
            &extent,          &mark_absent, &start_target,    &end_target,   &split_target,    &merge_targets,
            &swap_targets,    &hide_target, &actions::rename, &delete_target}},
          {"Files and undo",
           {&actions::open, &save, &save_as, &import_tracks, &export_video, &export_tracks, &record, &undo, &redo,
            &actions::close, &quit, &help}}};
}

std::string chord_text(const Chord& chord) {
  constexpr std::array names{"Esc", "Enter", "Tab", "←", "→", "↑", "↓", "Home", "End", "Delete", "F1", "F2", "F11"};
  std::string name =
      chord.key >= key::escape ? names.at(chord.key - key::escape) : std::string(1, static_cast<char>(chord.key));
  if (chord.key == ' ') name = "Space";
  return fmt::format("{}{}{}", chord.ctrl ? "Ctrl+" : "", chord.shift ? "Shift+" : "", name);
}

void run_shortcuts(Ui& ui) {
  for (const Chord& chord : ui.input.chords) {
    const bool keyboard_taken = ui.has_dialog() || ImGui::GetIO().WantTextInput;
    if (keyboard_taken && chord != actions::quit.chord) continue;
    for (const ActionGroup& group : action_groups()) {
      for (const Action* action : group.members) {
        if (action->chord == chord && action->available(ui)) action->run(ui);
      }
    }
  }
}

void action_button(Ui& ui, const Action& action, Rect& row, Button spec, bool (*place)(Rect&, const Button&)) {
  spec.label += fmt::format("##{}", action.description);
  spec.tip = fmt::format("{}  ·  {}", action.description, chord_text(action.chord));
  spec.enabled = action.available(ui);
  if (place(row, spec)) action.run(ui);
}

bool button_across(Rect& row, const Button& spec) { return button(row, spec); }

}  // namespace saccade::gui
