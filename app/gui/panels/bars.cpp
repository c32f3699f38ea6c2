#include <fmt/format.h>

#include "gui/actions.hpp"
#include "gui/panels/panels.hpp"

namespace saccade::gui {
namespace {

constexpr std::array speed_labels{"0.1×", "¼×", "½×", "1×", "Max"};
constexpr std::array speeds{0.1, 0.25, 0.5, 1.0, 0.0};

void say_right(Rect& row, const std::string& words, ImU32 colour = colour::dim) {
  // In steps, so that a changing number does not shake its neighbours.
  const float width = std::ceil((text_width(words, Font::small) + 14) / 16) * 16;
  text(row.cut_right(width), words, colour, Font::small, Align::right);
}

void job_progress(Ui& ui, Rect& row) {
  action_button(ui, actions::cancel, row, {"Cancel"}, button_right);
  const Rect slot = row.cut_right(std::min(row.width(), 150.0F)).inset(gap, 0);
  const Rect caption = Rect::at({slot.min.x, slot.centre().y - 14}, {slot.width(), 18});
  text(caption, ui.now.job->task, colour::text, Font::small);
  text(caption, fmt::format("{:.0f}%", 100 * ui.now.job->done), colour::dim, Font::small, Align::right);
  progress_bar(Rect::at({slot.min.x, caption.max.y + 3}, {slot.width(), 4}), ui.now.job->done);
}

void tool_buttons(Ui& ui, Rect& row) {
  const auto tool = [&](const Action& action, const char* label, TargetKind kind) {
    action_button(ui, action, row, {label, icon_of(kind), ui.state.tool == kind ? Emphasis::chosen : Emphasis::quiet});
  };
  const bool has_room = row.width() > 500;
  tool(actions::box_tool, has_room ? "Box" : "", TargetKind::box);
  tool(actions::quad_tool, has_room ? "Quad" : "", TargetKind::quad);
  tool(actions::marker_tool, has_room ? "Marker" : "", TargetKind::marker);
  const bool is_watching = ui.now.document.watch != project::Watch::none;
  action_button(ui, actions::find, row, {"Find", Icon::search, is_watching ? Emphasis::chosen : Emphasis::quiet});
}

void playback_controls(Ui& ui, Rect& row) {
  workbench::SetPlayback& playback = ui.state.playback;
  int speed = static_cast<int>(std::ranges::find(speeds, playback.speed) - speeds.begin());
  const Rect slot = row.cut_left(std::clamp(row.width() - 140, 160.0F, 190.0F));  // It yields to In and Out.
  if (segments(Rect::around(slot.centre(), {slot.width(), 28}), speed_labels, speed)) playback.speed = speeds.at(speed);
  row.cut_left(gap);
  const Emphasis emphasis = playback.loop ? Emphasis::chosen : Emphasis::quiet;
  if (button_left(row, {"##loop", Icon::loop, emphasis, "Play again from the in point"}))
    playback.loop = !playback.loop;
}

}  // namespace

std::string short_name(const Snapshot& snapshot) {
  if (!snapshot.project_file.empty()) return snapshot.project_file.filename().string();
  if (snapshot.test) return snapshot.test->list->clips.at(snapshot.test->place).name;
  const std::filesystem::path path = snapshot.source.name;
  if (snapshot.source.live) return path.string();
  return (path.has_filename() ? path : path.parent_path()).filename().string();
}

void top_bar(Ui& ui, const Rect& area) {
  fill(area, colour::panel);
  fill(Rect(area).cut_bottom(1), colour::line);
  Rect row = area.inset(8, 0);
  action_button(ui, actions::close, row, {"", Icon::home, Emphasis::quiet});
  action_button(ui, actions::open, row, {"", Icon::folder, Emphasis::quiet});

  const bool recording = !ui.now.recording.empty();
  action_button(ui, actions::export_video, row, {"Export", Icon::none, Emphasis::primary}, button_right);
  action_button(ui, actions::record, row, {recording ? "Stop" : "Record", recording ? Icon::stop : Icon::record},
                button_right);
  action_button(ui, actions::output_window, row,
                {"Present", Icon::none, ui.state.output ? Emphasis::chosen : Emphasis::normal}, button_right);
  action_button(ui, actions::save, row, {"Save"}, button_right);
  action_button(ui, actions::import_tracks, row, {"Import", Icon::none, Emphasis::quiet}, button_right);
  action_button(ui, actions::help, row, {"Shortcuts", Icon::none, Emphasis::quiet}, button_right);
  action_button(ui, actions::redo, row, {"", Icon::redo, Emphasis::quiet}, button_right);
  action_button(ui, actions::undo, row, {"", Icon::undo, Emphasis::quiet}, button_right);

  row.cut_left(10);
  tool_buttons(ui, row);
  row.cut_left(10);
  const SourceInfo& source = ui.now.source;
  const std::string name = short_name(ui.now);
  text(row.cut_left(std::min(text_width(name, Font::strong) + 14, row.width() * 0.6F)), name, colour::text,
       Font::strong);
  std::string facts = fmt::format("{}×{}  ·  {:.4g} fps", source.width, source.height, source.fps);
  if (!source.format.empty()) facts += "  ·  " + source.format;
  if (ui.now.unsaved) facts += "  ·  not saved";
  text(row, facts, colour::dim, Font::small);
}

void status_bar(Ui& ui, const Rect& area) {
  fill(area, colour::well);
  fill(Rect(area).cut_top(1), colour::line);
  Rect row = area.inset(14, 0);
  const Snapshot& now = ui.now;
  if (now.frames_per_second > 0) {
    say_right(row, fmt::format("latency {:.0f} ms", ui.display.latency_ms));
    say_right(row, fmt::format("{:.0f} fps", now.frames_per_second));
  }
  if (now.track_ms > 0) say_right(row, fmt::format("tracking {:.2f} ms", now.track_ms));
  if (now.source.live) say_right(row, fmt::format("{} dropped", now.live.dropped));
  if (!now.pacing.empty()) say_right(row, now.pacing, colour::warning);
  if (now.live.stalled) say_right(row, "stalled, reconnecting", colour::warning);
  if (!now.recording.empty()) say_right(row, "recording " + now.recording.filename().string(), colour::bad);
  for (const auto& [words, is_well] : now.sending) say_right(row, words, is_well ? colour::good : colour::warning);

  const bool on_gpu = now.backend == Backend::cuda;
  const char* outlines = now.document.is_sparse() ? "  ·  with outlines on some frames" : "  ·  with outlines";
  const std::string words =
      fmt::format("Tracking on the {}{}", on_gpu ? now.backend_detail : "CPU", now.document.fovea ? outlines : "");
  disc(row.cut_left(14).centre() - Point(3, 0), 3.5F, on_gpu ? colour::good : colour::faint);
  touch(row, "backend");
  tooltip(on_gpu ? "With CUDA. Pictures reach the screen by " + ui.display.route
                 : "Why not on a GPU: " + now.backend_detail);
  text(row, words, colour::dim, Font::small);
}

void transport(Ui& ui, const Rect& area) {
  Rect row = area.inset(8, 0);
  const bool live = ui.now.source.live;
  const bool moving = ui.now.playing && !ui.state.source.frozen;
  if (!live) action_button(ui, actions::to_start, row, {"", Icon::to_start, Emphasis::quiet});
  if (!live) action_button(ui, actions::step_back, row, {"", Icon::step_back, Emphasis::quiet});
  row.cut_left(gap);
  action_button(ui, actions::play, row, {"", moving ? Icon::pause : Icon::play, Emphasis::primary});
  if (!live) action_button(ui, actions::step_forward, row, {"", Icon::step_forward, Emphasis::quiet});
  if (!live) action_button(ui, actions::to_end, row, {"", Icon::to_end, Emphasis::quiet});

  row.cut_left(8);
  if (!live) {
    if (touch(Rect(row).cut_left(120).inset(0, 8), "go to").clicked) actions::go_to_place.run(ui);
    tooltip("Go to a frame or a time  ·  G");
  }
  const bool hours = std::max(ui.now.source.duration_s, ui.now.picture->frame.time_s) >= 3600;
  text(row.cut_left(hours ? 84 : 66), clock_text(ui.now.picture->frame.time_s), colour::text, Font::strong);
  if (live) return text(row, moving ? "Live" : "The picture is held; tracking goes on", colour::dim, Font::small);
  const std::string last = fmt::format("{}{}", ui.now.source.count_is_exact ? "" : "~", ui.now.last_frame());
  const float widest = text_width(fmt::format("{0} / {0}", std::string(last.size(), '0')), Font::small);
  text(row.cut_left(widest + 12), fmt::format("{} / {}", ui.now.frame(), last), colour::dim, Font::small);

  if (ui.now.job) {
    job_progress(ui, row);
  } else {
    action_button(ui, actions::track_forwards, row, {"Track to end"}, button_right);
    action_button(ui, actions::next_doubt, row, {ui.now.test ? "Next failure" : "Next to check"}, button_right);
  }
  if (row.width() >= 230) playback_controls(ui, row);
  if (row.width() < 100) return;
  action_button(ui, actions::mark_in, row, {"In", Icon::none, Emphasis::quiet});
  action_button(ui, actions::mark_out, row, {"Out", Icon::none, Emphasis::quiet});
  if (actions::clear_range.available(ui))
    action_button(ui, actions::clear_range, row, {"", Icon::close, Emphasis::quiet});
}

}  // namespace saccade::gui
