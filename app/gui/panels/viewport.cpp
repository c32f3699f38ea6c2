#include <fmt/format.h>

#include "core/checks.hpp"
#include "document/gaps.hpp"
#include "document/motion_marks.hpp"
#include "gui/pairing.hpp"
#include "gui/panels/details.hpp"
#include "gui/panels/marking.hpp"
#include "gui/panels/panels.hpp"
#include "gui/panels/placing.hpp"
#include "gui/panels/pointer_tools.hpp"
#include "gui/panels/shapes.hpp"
#include "gui/panels/truth_panel.hpp"
#include "gui/presenting.hpp"
#include "gui/purposes.hpp"
#include "gui/widgets.hpp"

namespace saccade::gui {
namespace {

constexpr double trail_seconds = 2;

/// Above the box, or else on that `side` of it.
void draw_tag(const Rect& box, const Rect& viewport, const std::string& words, ImU32 colour,
              std::optional<Spot> side = {}) {
  const Point size{std::min(std::ceil(text_width(words, Font::small)), 220.0F) + 24, 20};
  const Rect room{viewport.min, viewport.max - size};
  Point wanted{box.min.x - 1, box.min.y - size.y - 6 < room.min.y ? box.max.y + 6 : box.min.y - size.y - 6};
  if (side) {
    const Spot corner = corner_beside({box.min.x, box.min.y, box.width(), box.height()}, *side, {size.x, size.y});
    wanted = {static_cast<float>(corner.x), static_cast<float>(corner.y)};
  }
  if (!viewport.inset(-box.width() / 2, -box.height() / 2).contains(box.centre())) return;
  Rect tag = Rect::at(room.clamp(wanted), size);
  fill(tag, colour::shade, 5);
  disc(tag.cut_left(17).centre() + Point(1, 0), 3.5F, colour);
  text(tag, words, colour::text, Font::small);
}

void draw_trail(const project::Target& target, int frame, const Mapping& mapping, ImU32 colour) {
  constexpr int most_steps = 240;
  const Observation* later = target.rows.find(frame);
  const double now_s = later->time_s;
  for (int back = 1; const Observation* row = back <= most_steps ? target.rows.find(frame - back) : nullptr; ++back) {
    const auto age = static_cast<float>((now_s - row->time_s) / trail_seconds);
    if (age >= 1 || age < 0) break;
    if (row->state != TrackState::lost && later->state != TrackState::lost) {
      stroke(mapping.to_screen(point_at(row->geometry.centre())), mapping.to_screen(point_at(later->geometry.centre())),
             colour::faded(colour, 1 - age), 2.5F);
    }
    later = row;
  }
}

void draw_targets(const Ui& ui, const Snapshot& seen, const Rect& area, const Mapping& mapping) {
  const std::optional<Drag>& drag = ui.state.source.drag;
  const std::vector<Observation> tracks = seen.document.observations_at(seen.frame());
  const auto is_dragged = [&](TargetId id) { return drag && drag->moved && drag->target == id; };
  const bool has_grid = ui.state.grid && seen.insight->inspection.patches.empty();
  const auto is_selected = [&](TargetId id) { return id == ui.state.source.selected; };
  for (const Observation& track : tracks) {
    const ImU32 colour = colour::of_target(track.id);
    if (ui.state.trails && ui.state.tab != Tab::measure)
      draw_trail(seen.document.targets.at(track.id), seen.frame(), mapping, colour);
    if (is_dragged(track.id)) {
      draw_former_shape(track.geometry, mapping, colour);
      continue;
    }
    if (has_grid && is_selected(track.id) && track.geometry.kind() == TargetKind::quad &&
        track.state != TrackState::lost)
      draw_grid(mapping.to_screen(track.geometry.quad()), plane_shape(seen, track.id), colour);
    draw_shape(track.geometry, mapping, track.state, colour);
  }
  // Names and handles lie over every box.
  const std::vector<Limbs> limbs = limbs_of(seen.document.measuring, tracks);
  for (const Observation& track : tracks) {
    if (is_dragged(track.id)) continue;
    const ImU32 colour = colour::of_target(track.id);
    const std::string state =
        track.state == TrackState::tracking ? "" : fmt::format("  ·  {}", state_name(track.state));
    // A small target's name would hide its limbs.
    constexpr float small_side = 120, mark_side = 30;
    const Rect box = track.geometry.kind() == TargetKind::marker
                         ? Rect::around(mapping.to_screen(point_at(track.geometry.centre())), {mark_side, mark_side})
                         : mapping.to_screen(Rect::of(track.box())).inset(-4, -4);
    const std::optional<Spot> side =
        std::max(box.width(), box.height()) < small_side ? side_clear_of(limbs, track.id) : std::nullopt;
    draw_tag(side ? box : named_part(track.geometry, mapping), area,
             label_of(track.id, seen.document.targets.at(track.id)) + state +
                 follow_note(seen.document.styling, tracks, track),
             colour, side);
    if (is_selected(track.id) && (!seen.playing || ui.state.source.frozen))
      draw_handles(track.geometry, mapping, colour);
  }
}

void draw_uncovered(const Snapshot& seen, const Rect& area, const Mapping& mapping) {
  for (const ReviewSpan& span : *seen.review) {
    for (auto [entry, end] = span.uncovered_boxes.equal_range(seen.frame()); entry != end; ++entry) {
      const Rect box = mapping.to_screen(Rect::of(entry->second));
      outline(box, colour::bad, 0, 3);
      draw_tag(box, area, "Detected, but not covered", colour::bad);
    }
  }
}

void draw_drag(const Ui& ui, const Drag& drag, const Rect& area, const Mapping& mapping) {
  if (drag.is_marking() || drag.kind == Drag::Kind::place) return;
  const ImU32 colour = colour::of_target(drag.target.value_or(drag.seen->next_id));
  if (drag.geometry.kind() != TargetKind::box) {
    const Geometry dragged = dragged_surface(drag);
    if (ui.state.grid && dragged.kind() == TargetKind::quad && quad_fault(dragged.quad()).empty())
      draw_grid(mapping.to_screen(dragged.quad()), plane_shape(*drag.seen, *drag.target), colour);
    return draw_shape(dragged, mapping, TrackState::tracking, colour);
  }
  const Rect box = dragged_box(drag, mapping);
  const Rect shown = mapping.to_screen(box);
  fill(shown, colour::faded(colour, 0.12F));
  draw_frame(shown, TrackState::tracking, colour);
  if (!ui.has_dialog()) draw_tag(shown, area, fmt::format("{:.0f} × {:.0f}", box.width(), box.height()), colour);
}

/// Reserves a captioned place for our shaders to fill.
Rect inset_slot(Rect& space, Point size, const char* caption) {
  const Rect card =
      Rect::at(space.min, {std::max(size.x, std::ceil(text_width(caption, Font::small)) + 12), size.y + 20});
  space.cut_top(card.height() + 10);
  Rect content = card;
  const Rect title = content.cut_top(20);
  fill(title, colour::panel);
  outline(card.inset(-1, -1), colour::hovered, 3, 2);
  text(title.inset(6, 0), caption, colour::text, Font::small);
  return Rect::at(content.min, size);
}

/// A place for each of the squares that lie one below the other in a map.
std::vector<Rect> inset_tiles(Rect& space, float side, const MapView<std::uint8_t>& squares, const char* caption) {
  std::vector<Rect> tiles;
  const int count = squares.width > 0 ? squares.height / squares.width : 0;
  if (count == 0) return tiles;
  const int columns = static_cast<int>(std::ceil(std::sqrt(count)));
  const float tile = side / static_cast<float>(columns);
  const int rows = (count + columns - 1) / columns;
  const Rect bank = inset_slot(space, {side, tile * static_cast<float>(rows)}, caption);
  for (int i = 0; i < count; ++i) {
    const auto [row, column] = std::div(i, columns);
    tiles.push_back(
        Rect::at(bank.min + Point(static_cast<float>(column), static_cast<float>(row)) * tile, {tile, tile}));
  }
  return tiles;
}

void lay_out_insets(Ui& ui, const workbench::Insight& insight, const Rect& area, bool covered) {
  constexpr float side = 108;
  Rect space = area.inset(12, 12);
  if (insight.inspection.ssd.width > 0) ui.layers.ssd = inset_slot(space, {side, side}, "SSD surface");
  if (covered) return;  // These are pictures of the target.
  ui.layers.templates = inset_tiles(space, side, insight.inspection.templates, "Template bank");
  ui.layers.memory = inset_tiles(space, 2 * side, insight.memory, "Remembered: first, then newest");
}

void draw_fovea(const Ui& ui, const Snapshot& seen, const Rect& area, const Mapping& mapping) {
  if (const std::optional<Box>& crop = seen.insight->crop) {
    const Rect shown = mapping.to_screen(Rect::of(*crop));
    draw_frame(shown, TrackState::lost, colour::text);
    draw_tag(shown, area, "Where it looks for the outline", colour::text);
  }
  const project::Target* target = seen.document.find(ui.state.source.selected);
  if (!target || seen.playing || !target->prompts.contains(seen.frame())) return;
  for (const Click& click : target->prompts.at(seen.frame()).clicks) {
    const Point place = mapping.to_screen(Point(click.x + 0.5F, click.y + 0.5F));
    disc(place, 7, colour::shade);
    stroke(place - Point(4, 0), place + Point(4, 0), colour::text, 2);
    if (click.inside) stroke(place - Point(0, 4), place + Point(0, 4), colour::text, 2);
  }
}

void draw_surface_insight(const workbench::Insight& insight, const Mapping& mapping) {
  constexpr std::size_t most_quads = 128;  // Of one target; more would hide it.
  for (const auto& [target, quads] : insight.quad_clouds) {
    for (std::size_t i = 0; i < quads.size(); i += (quads.size() + most_quads - 1) / most_quads)
      closed_line(mapping.to_screen(quads[i]), colour::faded(colour::of_target(target), 0.35F), 1);
  }
  for (const auto& [place, is_kept] : insight.inspection.patches) {
    const Outline corners = mapping.to_screen(place);
    closed_line(corners, colour::faded(is_kept ? colour::good : colour::bad, 0.85F), 1);
    if (is_kept) continue;
    stroke(corners[0], corners[2], colour::bad);
    stroke(corners[1], corners[3], colour::bad);
  }
}

std::string target_hint(const Ui& ui) {
  const project::Target& target = *ui.selected();
  const int frame = ui.now.frame();
  const std::string name = label_of(*ui.state.source.selected, target);
  const auto kind = static_cast<std::size_t>(target.kind());
  const Observation* row = target.rows.find(frame);
  if (row && row->state != TrackState::tracking) {
    return fmt::format("{} {} where it is in plain view, or press A if it is out of sight",
                       std::array{"Drag the box onto", "Drag the corners onto", "Drag the marker onto"}.at(kind), name);
  }
  if (target.is_found) return "";
  if (row) {
    const bool more = frame < std::min(ui.now.last_frame(), ui.now.document.range.last);
    if (!more) return "Press N to check where the tracker was unsure, then Export";
    return target.rows.find(frame + 1) ? "" : "Press Space to track as it plays, or T to track to the end";
  }
  if (target.absent_at(frame)) {
    return fmt::format("Hold Shift and {} where {} is back",
                       std::array{"draw a box", "click the corners", "click"}.at(kind), name);
  }
  return target.rows.last_until(frame) ? "Not tracked this far yet: press Space or T"
                                       : fmt::format("{} starts later: Shift+T tracks it backwards", name);
}

std::string hint(const Ui& ui) {
  const SourceState& state = ui.state.source;
  if (!ui.display.wait.empty()) return ui.display.wait;
  if (ui.state.quitting) return "Finishing the outputs; Esc stops here";
  if (!ui.now.opening.empty()) return fmt::format("Opening {}…", ui.now.opening);
  if (ui.now.live.stalled) return "The source has stalled; reconnecting…";
  if (const auto& work = ui.now.model_work) return fmt::format("{}… {:2.0f}%", work->task, 100 * work->done);
  if (state.measure.tool != MarkingTool::none) return marking_hint(state.measure);
  if (state.pairing) return pairing_hint(ui);
  if (!ui.now.catching_up.empty() && !ui.now.playing && !ui.now.job) return ui.now.catching_up + "…";
  if (std::string step = finding_hint(ui); !step.empty() && !state.drag) return step;
  if (std::string step = purpose_hint(ui); !step.empty() && !state.drag) return step;
  if (std::string placing = placing_hint(ui); !placing.empty()) return placing;
  if (state.drag || !ui.now.offline.empty()) return "";
  if (ui.now.test && ui.state.tab != Tab::style) return truth_hint(ui);
  if (!state.hover.wanted.clicks.empty() && (ui.now.document.targets.empty() || ui.state.extent != Extent::whole)) {
    constexpr std::array extents{"this detail", "this part", "the whole of this"};
    return fmt::format("Click to follow {}; W steps from a detail to the whole",
                       extents.at(static_cast<std::size_t>(ui.state.extent)));
  }
  if (ui.now.document.styling.any_effect(is_cover) && ui.state.tab == Tab::correct && !ui.now.playing && !ui.now.job) {
    if (ui.state.views.lifts_covers) return "The covers are lifted; U puts them back";
    if (project::cover_without_place(ui.now.document, ui.now.frame())) {
      return "Not tracked here yet, so all is covered: B tracks both ways, and U looks under the cover";
    }
    if (ui.now.document.styling.invert && ui.now.document.targets.empty()) return "Press U to look under the cover";
  }
  if (ui.now.document.targets.empty()) {
    if (ui.now.document.fovea) return "Click on what you want to follow, or drag a box round it";
    return fmt::format("Drag a box round what you want to follow{}",
                       ui.now.has_model ? ", or press M to select by click" : "");
  }
  if (ui.state.views.prefilter && !(ui.selected() && ui.selected()->is_surface()) &&
      ui.now.insight->inspection.prefilter.width == 0) {
    return "The pre-filter shows while the tracker is searching for the selected target";
  }
  return ui.now.playing || ui.now.job || !ui.selected() || ui.state.tab == Tab::style ? "" : target_hint(ui);
}

void draw_hint(const std::string& words, const Rect& area) {
  if (words.empty()) return;
  const Rect pill =
      Rect::around({area.centre().x, area.max.y - 30}, {std::min(text_width(words) + 36, area.width()), 32});
  fill(pill, colour::shade, 16);
  text(pill.inset(12, 0), words, colour::text, Font::body, Align::centre);
}

/// A picture that has been moved has no place for the pointer's tools.
void show_reframed(Ui& ui, const Rect& area) {
  const SourceInfo& shown = ui.now.reframed->source;
  const Mapping mapping{area,
                        {static_cast<float>(shown.width), static_cast<float>(shown.height)},
                        static_cast<float>(shown.pixel_aspect),
                        {}};
  ui.state.source.drag.reset();
  ui.layers = {ui.now.reframed, area, mapping.picture(), {}, {}};
}

}  // namespace

void viewport(Ui& ui, const Rect& area) {
  if (ui.now.reframed && ui.state.tab == Tab::style) return show_reframed(ui, area);
  const std::optional<Drag> next = use_pointer(ui, area);
  const Mapping mapping = mapping_of(ui, area);
  const std::shared_ptr<const Snapshot> seen = snapshot_in_view(ui);
  const bool covered = ui.now.document.styling.any_effect(is_cover) && !ui.state.views.lifts_covers;
  const bool picture_alone = seen->composed && (ui.state.tab == Tab::style || (covered && ui.state.full_screen));
  const bool with_views = !picture_alone && !(seen->composed && ui.state.tab == Tab::review);
  ui.layers = {
      with_views || !seen->composed ? seen : seen->composed, area, mapping.picture(), {}, {}, {}, seen->composed};
  // Where the covers are late or have failed, there is no picture.
  if (covered && !seen->is_covered) ui.layers.snapshot = nullptr;
  const DrawingLimit clip(area);
  if (with_views) draw_surface_insight(*seen->insight, mapping);
  if (!picture_alone && ui.now.test) draw_truth(ui, seen->frame(), area, mapping);
  if (!picture_alone) draw_targets(ui, *seen, area, mapping);
  if (!picture_alone && seen->review) draw_uncovered(*seen, area, mapping);
  if (with_views) {
    draw_fovea(ui, *seen, area, mapping);
    lay_out_insets(ui, *seen->insight, area, covered);
  }
  draw_marks(ui, *seen, mapping);
  if (const std::optional<Drag>& drag = ui.state.source.drag; drag && drag->moved) draw_drag(ui, *drag, area, mapping);
  draw_draft(ui, next, mapping);
  if (!picture_alone && !ui.state.full_screen && ui.state.square_on) show_square_on(ui, *seen, area, mapping);
  if (next && next->sets_a_point()) show_loupe(ui, *next, area, mapping);
  if (!ui.state.full_screen) draw_hint(hint(ui), area);
}

}  // namespace saccade::gui
