#include "gui/panels/found_targets.hpp"

#include <fmt/format.h>

namespace saccade::gui {
namespace {

constexpr int tile_columns = 4;
constexpr float tile_gap = 4;

void go_to_found(Ui& ui, TargetId id, int frame) {
  ui.state.source.selected = id;
  if (ui.now.source.live || ui.state.source.pairing) return;
  ui.send(workbench::Play{false});
  ui.send(workbench::Seek{frame});
}

void draw_thumbnail(const Ui& ui, const std::shared_ptr<const workbench::Thumbnail>& thumbnail, const Rect& tile) {
  // The snapshot is a moment behind when the covers have just been put back.
  const bool is_late =
      ui.now.document.styling.any_effect(is_cover) && !ui.state.views.lifts_covers && !ui.now.is_covered;
  if (thumbnail->rgb.empty() || is_late || !ui.display.texture_of) return;
  const Point shape = Rect::of(thumbnail->crop).size() * Point(static_cast<float>(ui.now.source.pixel_aspect), 1);
  const Rect place = Rect::around(tile.centre(), shape * (tile.width() / std::max(shape.x, shape.y)));
  ImGui::GetWindowDrawList()->AddImage(ui.display.texture_of(thumbnail), place.min, place.max);
}

void hiding_badge(Ui& ui, TargetId id, const Rect& badge) {
  const bool is_hidden = ui.now.document.styling.hides(id);
  const Touch state = touch(badge, fmt::format("eye {}", id));
  tooltip(is_hidden ? "Hidden. Click to leave this one visible" : "Visible. Click to hide this one");
  fill(badge, !is_hidden ? colour::warning : state.hovered ? colour::hovered : colour::shade, 4);
  draw_icon(is_hidden ? Icon::shut_eye : Icon::eye, badge.centre(), is_hidden ? colour::text : colour::stage, 0.85F);
  if (state.clicked) toggle_hiding(ui, id);
}

void found_tile(Ui& ui, TargetId id, const Rect& tile) {
  const project::Target& target = ui.now.document.targets.at(id);
  const int first = target.rows.first_from(0).value_or(0);
  const auto made = ui.now.thumbnails.find(id);
  const bool has_thumbnail = made != ui.now.thumbnails.end();
  fill(tile, colour::well, 4);
  if (has_thumbnail) draw_thumbnail(ui, made->second, tile.inset(1, 1));

  Rect foot = Rect(tile).inset(2, 2).cut_bottom(20);
  const Styling& styling = ui.now.document.styling;
  // The first control under the pointer takes it, so the badge comes before the tile.
  if (styling.any_effect(is_cover) && !styling.invert) hiding_badge(ui, id, foot.cut_right(22));
  const Touch state = touch(tile, fmt::format("tile {}", id));
  if (state.hovered)
    tooltip(fmt::format("{}, on frames {}–{}", label_of(id, target), first, target.rows.last_until().value_or(0)));
  if (state.clicked) go_to_found(ui, id, has_thumbnail ? made->second->frame : first);

  const std::string number = std::to_string(id);
  const Rect tag = foot.cut_left(std::min(std::ceil(text_width(number, Font::small)) + 6, foot.width())).inset(0, 2);
  fill(tag, colour::shade, 4);
  const bool is_in_view = target.rows.find(ui.now.frame()) != nullptr;
  text(tag, number, is_in_view ? colour::of_target(id) : colour::dim, Font::small, Align::centre);
  const bool is_selected = ui.state.source.selected == id;
  outline(tile, is_selected ? colour::text : state.hovered ? colour::dim : colour::line, 4, is_selected ? 2 : 1);
}

}  // namespace

std::vector<TargetId> found_to_list(const Snapshot& snapshot) {
  std::vector<TargetId> ids;
  for (const auto& [id, target] : snapshot.document.targets) {
    if (target.is_found && (!snapshot.source.live || target.rows.find(snapshot.frame()))) ids.push_back(id);
  }
  return ids;
}

void found_tiles(Ui& ui, std::span<const TargetId> ids, ScrollArea& list, bool reveals_selected) {
  const float pitch = std::floor((list.space.width() + tile_gap) / tile_columns), side = pitch - tile_gap;
  Rect row;
  for (int place = 0; const TargetId id : ids) {
    if (place++ % tile_columns == 0) row = list.space.cut_top(pitch);
    const Rect tile = Rect::at(row.cut_left(pitch).min, {side, side});
    if (reveals_selected && id == ui.state.source.selected) list.reveal(tile);
    if (!is_visible(tile)) continue;
    ui.state.views.thumbnails.push_back(id);
    found_tile(ui, id, tile);
  }
}

void toggle_hiding(Ui& ui, TargetId id) {
  Styling styling = ui.now.document.styling;
  const bool was_hidden = styling.hides(id);
  styling.own.erase(id);
  if (styling.hides(id) == was_hidden)
    styling.own[id] = usual_effect(was_hidden ? RecordStyle::clean : RecordStyle::blur);
  if (std::ssize(styling.own) <= max_targets) return ui.edit(project::SetStyling{styling});
  ui.state.notify({workbench::Notice::Kind::warning,
                   fmt::format("Up to {} targets can differ from the whole video's style", max_targets)});
}

}  // namespace saccade::gui
