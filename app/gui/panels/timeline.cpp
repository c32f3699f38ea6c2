#include <fmt/format.h>

#include "gui/panels/panels.hpp"
#include "gui/panels/time_axis.hpp"
#include "gui/panels/truth_panel.hpp"
#include "gui/widgets.hpp"

namespace saccade::gui {
namespace {

constexpr float transport_height = 46;
constexpr float ruler_height = 22;
constexpr float lane_height = 22;
constexpr float label_width = 124;
constexpr float margin = 14;
constexpr double fewest_frames = 20;

/// It follows from the window alone, so that the picture does not move as targets are added.
float lanes_height(const Ui& ui) {
  const float lanes = std::clamp(std::floor(ImGui::GetIO().DisplaySize.y / 200), 2.0F, 6.0F);
  return lane_height * (ui.now.test ? 2 : lanes);
}

float overlap_height(const Ui& ui) { return ui.now.test ? 2.5F * lane_height : 0; }

double rate_of(const Snapshot& snapshot) { return snapshot.source.fps > 0 ? snapshot.source.fps : 30; }

/// A live source shows its last half minute. A zoomed timeline turns the page when the playhead leaves it.
TimeWindow visible_frames(Ui& ui) {
  const double total = ui.now.last_frame() + 1;
  if (const double recent = std::ceil(30 * rate_of(ui.now)); ui.now.source.live)
    return {std::max(total - recent, 0.0), recent};
  TimeWindow& window = ui.state.source.time;
  if (window.count == 0 || window.count >= total) return {0, total};
  const int frame = ui.now.frame();
  const bool moved = std::exchange(ui.state.source.playhead, frame) != frame;
  if (moved && (frame + 1 <= window.first || frame >= window.first + window.count))
    window.first = frame - window.count / 5;
  window.first = std::clamp(window.first, 0.0, total - window.count);
  return window;
}

void scrub(Ui& ui, const Touch& mouse, const TimeAxis& axis, bool zooms) {
  if (ui.now.source.live) return;
  SourceState& state = ui.state.source;
  const float x = ui.input.pointer.x;
  if (mouse.pressed) {
    ui.send(workbench::Play{false});
    state.scrubbed.reset();
  }
  if (const int frame = axis.frame_at(x);
      (mouse.held || mouse.clicked) && std::exchange(state.scrubbed, frame) != frame) {
    ui.send(workbench::Seek{frame});
  }
  if (const float wheel = ImGui::GetIO().MouseWheel; zooms && mouse.hovered && wheel != 0) {
    const double count = std::max(axis.window.count * std::pow(0.75, wheel), fewest_frames);
    state.time = {axis.place_at(x) - count * (x - axis.left) / axis.width, count};
    state.playhead = ui.now.frame();
  }
}

/// Marked in frames, since at a variable rate only they are evenly spaced.
void ruler(const Rect& area, const TimeAxis& axis) {
  constexpr float least_spacing = 64;
  std::int64_t step = 1;
  for (int i = 0;
       static_cast<double>(step) * axis.width / axis.window.count < least_spacing && step < project::last_frame; ++i) {
    step = i % 3 == 1 ? step / 2 * 5 : step * 2;
  }
  const DrawingLimit clip(area);
  for (std::int64_t frame = axis.first_frame() / step * step; frame <= axis.last_frame(); frame += step) {
    const float x = std::floor(axis.middle_of(static_cast<int>(frame)));
    fill({{x, area.min.y + 5}, {x + 1, area.max.y - 3}}, colour::hovered);
    const std::string number = std::to_string(frame);
    if (x + 6 + text_width(number, Font::small) > area.max.x) break;
    text({{x + 5, area.min.y}, area.max}, number, colour::faint, Font::small);
  }
}

void draw_rows(std::span<const LaneColumns::Column> columns, const Rect& track) {
  for (const auto& [left, right, state, confidence] : columns) {
    const ImU32 colour = colour::of(state);
    const float height = state == TrackState::lost ? 3 : std::max(confidence * track.height(), 3.0F);
    fill({{left, track.min.y}, {right, track.max.y}},
         colour::faded(colour, state == TrackState::tracking ? 0.16F : 0.3F));
    fill({{left, track.max.y - height}, {right, track.max.y}},
         colour::faded(colour, state == TrackState::tracking ? 0.7F : 1));
  }
}

void draw_keyframes(const project::Target& target, const Rect& track, const TimeAxis& axis) {
  std::optional<std::pair<float, project::Keyframe>> drawn;
  for (const auto& [frame, kind] : target.keyframes) {
    const Point centre{axis.middle_of(frame), track.centre().y};
    // An import may have thousands, of which one to a column is enough.
    const std::pair mark(std::floor(std::clamp(centre.x, track.min.x - margin, track.max.x + margin)), kind);
    if (std::exchange(drawn, mark) == mark && kind == project::Keyframe::box) continue;
    if (kind == project::Keyframe::box) {
      diamond(centre, 7, colour::stage);
      diamond(centre, 5, colour::text);
    } else {
      const float start = axis.x_of(frame);
      const int back =
          std::min(target.stretch_end(frame) + 1, target.rows.first_from(frame).value_or(project::last_frame));
      const float end = std::min(axis.x_of(back), track.max.x);
      if (end > start) fill({{start, centre.y - 0.5F}, {end, centre.y + 0.5F}}, colour::faint);
      fill({{start, track.min.y}, {start + 2, track.max.y}}, colour::text);
    }
  }
}

void draw_correction(const workbench::Correction& correction, const Rect& track, const TimeAxis& axis) {
  const auto x_of = [&](int frame) { return std::floor(track.inset(-12, 0).clamp({axis.x_of(frame), 0}).x); };
  const Rect span{{x_of(correction.frames.first), track.min.y}, {x_of(correction.frames.last + 1), track.max.y}};
  outline(span.inset(-1, -2), correction.is_worse() ? colour::bad : colour::text, 3, 1.5F);
}

void lane(Ui& ui, TargetId id, const project::Target& target, const Rect& row, const TimeAxis& axis) {
  const Rect track{{axis.left, row.min.y + 3}, {axis.left + axis.width, row.max.y - 3}};
  Rect label{{row.min.x + margin, row.min.y}, {axis.left - gap, row.max.y}};
  const Touch on_label = touch(label, fmt::format("label {}", id));
  const Touch on_track = touch(track.inset(0, -3), fmt::format("lane {}", id));
  if (on_label.pressed || on_track.pressed) ui.state.source.selected = id;
  scrub(ui, on_track, axis, ImGui::GetScrollMaxY() == 0);

  draw_icon(icon_of(target.kind()), label.cut_left(8).centre(), colour::of_target(id), 0.75F);
  label.cut_left(8);
  text(label, label_of(id, target), id == ui.state.source.selected ? colour::text : colour::dim, Font::small);
  fill(track, colour::well, 3);
  const DrawingLimit clip(track.inset(-6, -3));
  draw_rows(ui.state.source.lanes[id].of(target.rows, axis), track);
  if (ui.now.correction && ui.now.correction->target == id) draw_correction(*ui.now.correction, track, axis);
  draw_keyframes(target, track, axis);
}

void overlap_lane(Ui& ui, const Rect& row, const TimeAxis& axis) {
  const Rect track{{axis.left, row.min.y + 3}, {axis.left + axis.width, row.max.y - 3}};
  scrub(ui, touch(track, "overlap"), axis, true);
  text(row.inset(margin, 0), "Overlap", colour::dim, Font::small);
  fill(track, colour::well, 3);
  const DrawingLimit clip(track);
  draw_overlap(ui, track, axis);
}

/// Dims what lies outside the in and out points, and draws the playhead.
void overlay(const Ui& ui, const Rect& area, const TimeAxis& axis) {
  const DrawingLimit clip(area.inset(-6, 0));
  const project::Range range = ui.now.document.range;
  const auto edge = [&](float x, float outer) {
    x = area.clamp({x, 0}).x;
    fill(Rect::spanning({outer, area.min.y}, {x, area.max.y}), colour::faded(colour::panel, 0.7F));
    fill({{x - 1, area.min.y}, {x + 1, area.max.y}}, colour::accent);
  };
  if (range.first > axis.first_frame()) edge(axis.x_of(range.first), area.min.x);
  if (range.last < axis.last_frame()) edge(axis.x_of(range.last + 1), area.max.x);
  const float x = std::round(axis.middle_of(ui.now.frame()));
  fill({{x - 1, area.min.y}, {x + 1, area.max.y}}, colour::text);
  fill({{x - 5, area.min.y}, {x + 5, area.min.y + 9}}, colour::text, 3);
}

}  // namespace

float timeline_height(const Ui& ui) {
  return transport_height + ruler_height + overlap_height(ui) + lanes_height(ui) + 8;
}

void timeline(Ui& ui, Rect area) {
  fill(area, colour::panel);
  fill(Rect(area).cut_top(1), colour::line);
  transport(ui, area.cut_top(transport_height));
  area.cut_bottom(8);
  const TimeAxis axis{area.min.x + label_width, std::max(area.width() - label_width - margin, 1.0F),
                      visible_frames(ui)};
  const Rect tracks = Rect::at({axis.left, area.min.y}, {axis.width, area.height()});

  const Rect scale = Rect(tracks).cut_top(ruler_height);
  text(area.cut_top(ruler_height).inset(margin, 0), "Frame", colour::faint, Font::small);
  scrub(ui, touch(scale, "ruler"), axis, true);
  ruler(scale, axis);
  if (ui.now.test) overlap_lane(ui, area.cut_top(overlap_height(ui)), axis);
  const Rect lanes = area.cut_top(lanes_height(ui));
  overlay(ui, tracks, axis);

  // A scroll area is a window of its own, which lies over this one.
  ScrollArea list(lanes, "lanes");
  SourceState& state = ui.state.source;
  const bool newly_selected = ui.selected() && std::exchange(state.in_lanes, state.selected) != state.selected;
  std::map<TargetId, LaneColumns> earlier = std::exchange(state.lanes, {});
  for (const auto& [id, target] : ui.now.document.targets) {
    const Rect row = list.space.cut_top(lane_height);
    if (is_visible(row)) {
      state.lanes.insert(earlier.extract(id));
      lane(ui, id, target, row, axis);
    }
    if (newly_selected && id == state.in_lanes) list.reveal(row);
  }
  if (const Rect spare{{axis.left, list.space.min.y}, {tracks.max.x, lanes.max.y}}; spare.height() >= lane_height) {
    scrub(ui, touch(spare, "no lane"), axis, true);
  }
  overlay(ui, {tracks.min, {tracks.max.x, lanes.max.y}}, axis);
}

}  // namespace saccade::gui
