#pragma once

#include "gui/ui.hpp"
#include "gui/widgets.hpp"

namespace saccade::gui {

/// Something that the person can do by a key and by a button. The table of these also fills the help overlay.
struct Action {
  const char* description;
  Chord chord;
  bool (*available)(const Ui&);
  void (*run)(Ui&);
};

namespace actions {
extern const Action play, step_back, step_forward, jump_back, jump_forward, to_start, to_end, mark_in, mark_out,
    clear_range, next_doubt, previous_doubt, next_keyframe, previous_keyframe, fit, show_style, go_to_place,
    full_screen, output_window;
extern const Action track_forwards, track_backwards, track_both_ways, cancel, next_target, previous_target, keyframe,
    remove_keyframe, mark_absent, fovea, extent, end_target, rename, delete_target, undo, redo;
extern const Action find, start_target, split_target, merge_targets, swap_targets, hide_target, lift_covers;
extern const Action box_tool, quad_tool, marker_tool, run_again;
extern const Action open, save, save_as, import_tracks, export_video, export_tracks, record, close, quit, help;
}  // namespace actions

struct ActionGroup {
  const char* title;
  std::vector<const Action*> members;
};

[[nodiscard]] std::vector<ActionGroup> action_groups();

/// Such as "Ctrl+Shift+Z".
[[nodiscard]] std::string chord_text(const Chord& chord);

/// Runs the actions whose keys were pressed, unless a dialog or a text field has the keyboard.
void run_shortcuts(Ui& ui);

/// A button for an action, with its description and key as the tip. `place` is button_left or button_right.
void action_button(Ui& ui, const Action& action, Rect& row, Button spec,
                   bool (*place)(Rect&, const Button&) = button_left);

/// A placement for action_button that takes the whole row.
bool button_across(Rect& row, const Button& spec);

}  // namespace saccade::gui
