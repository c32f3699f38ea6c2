#include <fmt/format.h>

#include "gui/actions.hpp"
#include "gui/closing.hpp"
#include "gui/panels/panels.hpp"
#include "gui/purposes.hpp"
#include "media/demo_source.hpp"
#include "workbench/user_state.hpp"

namespace saccade::gui {
namespace {

constexpr float row_height = 36;

bool card(const Rect& rect, Icon icon, const char* title, const char* detail) {
  const Touch state = touch(rect, title);
  fill(rect, state.hovered ? colour::raised : colour::panel, 10);
  outline(rect, state.hovered ? colour::accent : colour::line, 10);
  Rect content = rect.inset(20, 20);
  const Rect badge = Rect::around(content.cut_left(48).centre(), {48, 48});
  fill(badge, colour::faded(colour::accent, 0.14F), 10);
  draw_icon(icon, badge.centre(), colour::accent, 1.4F);
  content.cut_left(16);
  text(content.cut_top(24), title, colour::text, Font::strong);
  text(content, detail, colour::dim, Font::small);
  return state.clicked;
}

void purpose_cards(Ui& ui, Rect row) {
  constexpr float gutter = 10;
  const float width = std::floor((row.width() + gutter) / purposes.size());
  for (std::size_t index = 0; index < purposes.size(); ++index) {
    const auto purpose = static_cast<Purpose>(index);
    Rect cell = row.cut_left(width).cut_left(width - gutter);
    const Touch state = touch(cell, purposes[index].title);
    if (state.clicked) ui.state.next_purpose = purpose;
    const bool chosen = ui.state.next_purpose == purpose;
    fill(cell, chosen || state.hovered ? colour::raised : colour::panel, 10);
    outline(cell, chosen ? colour::accent : colour::line, 10, chosen ? 2 : 1);
    cell = cell.inset(4, 10);
    text(cell.cut_bottom(24), purposes[index].title, chosen ? colour::text : colour::dim, Font::body, Align::centre);
    draw_icon(purposes[index].icon, cell.centre(), chosen ? colour::accent : colour::dim, 1.4F);
  }
}

void source_cards(Ui& ui, const Rect& left, const Rect& right) {
  const bool replays = ui.state.next_purpose == Purpose::replay;
  if (card(left, Icon::folder, replays ? "Open clips or results" : "Open a video or project",
           "Or drop one anywhere on this window")) {
    actions::open.run(ui);
  }
  if (!card(right, Icon::play, "Try the demo", "Balloons over a lake, ready to be tracked")) return;
  workbench::Open open = ui.state.defaults;
  open.spec.source = demo_source_name;
  if (replays) open.truth = demo_source_name;
  request_close(ui, {.open = open});
}

bool entry(Rect rect, Icon icon, const std::string& name, const std::string& detail, const std::string& id) {
  const bool clicked = list_row(rect, id).clicked;
  rect = rect.inset(8, 0);
  draw_icon(icon, rect.cut_left(18).centre(), colour::dim);
  rect.cut_left(10);
  text(rect.cut_left(std::min(text_width(name) + 12, rect.width() * 0.75F)), name);
  text(rect, detail, colour::faint, Font::small);
  return clicked;
}

void open_camera(Ui& ui, const Camera& camera, const CameraMode* mode) {
  workbench::Open open = ui.state.defaults;
  open.spec.source = fmt::format("camera:{}", camera.number);
  if (mode) {
    open.spec.source_options.camera_width = mode->width;
    open.spec.source_options.camera_height = mode->height;
    open.spec.source_options.fps = mode->fps;
  }
  request_close(ui, {.open = open});
}

void camera_entry(Ui& ui, const Camera& camera, Rect& space) {
  std::optional<int>& unfolded = ui.state.start_lists->camera_with_modes;
  const std::string id = fmt::format("camera:{}", camera.number);
  const bool open = unfolded == camera.number;
  Rect row = space.cut_top(row_height);
  if (!camera.modes.empty() &&
      button_right(row, {"Modes##" + id, Icon::none, open ? Emphasis::chosen : Emphasis::quiet})) {
    unfolded = open ? std::nullopt : std::optional(camera.number);
  }
  if (entry(row, Icon::camera, camera.name, id, id)) open_camera(ui, camera, nullptr);
  if (!camera.fault.empty()) paragraph(space, camera.fault, colour::warning);
  if (!open) return;
  for (const CameraMode& mode : camera.modes) {
    const std::string size = fmt::format("{}×{}", mode.width, mode.height);
    const std::string detail = fmt::format("{:.4g} fps  ·  {}", mode.fps, mode.format);
    const std::string mode_id = fmt::format("{} {} {}", id, size, detail);
    if (entry(space.cut_top(28), Icon::none, size, detail, mode_id)) open_camera(ui, camera, &mode);
  }
}

void cameras(Ui& ui, Rect area) {
  StartLists& lists = *ui.state.start_lists;
  Rect title = heading(area, "Cameras");
  if (button_right(title, {"##again", Icon::loop, Emphasis::quiet, "Look again"})) lists.cameras = list_cameras();
  ScrollArea list(area, "cameras");
  if (lists.cameras.empty()) text(list.space.cut_top(row_height), "None is connected", colour::faint);
  for (const Camera& camera : lists.cameras) camera_entry(ui, camera, list.space);
}

void recent_files(Ui& ui, Rect area) {
  heading(area, "Recent");
  ScrollArea list(area, "recent");
  const std::vector<std::filesystem::path>& files = ui.state.start_lists->recent;
  if (files.empty()) text(list.space.cut_top(row_height), "What you open will be listed here", colour::faint);
  for (const std::filesystem::path& file : files) {
    const Icon icon = project::is_project(file) ? Icon::target : Icon::film;
    if (entry(list.space.cut_top(row_height), icon, file.filename(), file.parent_path(), file)) request_open(ui, file);
  }
}

}  // namespace

void waiting_screen(const Rect& area, std::string_view words) {
  text(area.inset(40, 0), words, colour::dim, Font::body, Align::centre);
}

void start_screen(Ui& ui, const Rect& area) {
  if (!ui.now.opening.empty())
    return waiting_screen(area, ui.display.wait.empty() ? fmt::format("Opening {}…", ui.now.opening) : ui.display.wait);
  if (ui.state.quitting) return;
  if (!ui.state.start_lists) ui.state.start_lists = StartLists{list_cameras(), workbench::recent_files(), {}};

  Rect page = Rect::around(area.centre(), {std::min(area.width() - 48, 820.0F), std::min(area.height() - 32, 640.0F)});
  Rect title = page.cut_top(52);
  draw_icon(Icon::target, title.cut_left(44).centre(), colour::of_target(0), 2.4F);
  title.cut_left(14);
  action_button(ui, actions::help, title, {"Shortcuts", Icon::none, Emphasis::quiet}, button_right);
  text(title, "Saccade", colour::text, Font::title);
  page.cut_top(8);
  text(page.cut_top(36), "What do you want to do?", colour::text, Font::strong);
  purpose_cards(ui, page.cut_top(84));
  text(page.cut_top(36), purposes.at(static_cast<std::size_t>(ui.state.next_purpose)).summary, colour::dim);
  text(page.cut_top(36), "On what?", colour::text, Font::strong);

  constexpr float gutter = 20;
  Rect left = page.cut_left((page.width() - gutter) / 2);
  page.cut_left(gutter);
  source_cards(ui, left.cut_top(88), page.cut_top(88));
  left.cut_top(12);
  page.cut_top(12);
  recent_files(ui, left);
  cameras(ui, page);
}

}  // namespace saccade::gui
