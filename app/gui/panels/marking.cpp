#include "gui/panels/marking.hpp"

#include <fmt/format.h>

#include <numbers>

#include "gui/widgets.hpp"

namespace saccade::gui {
namespace {

/// With the axis where the drag points, if it has moved.
void place_origin(Ui& ui, const Drag& drag) {
  Measuring measuring = ui.now.document.measuring;
  measuring.origin = {drag.seen->frame(), spot_at(drag.from)};
  if (drag.moved && ui.now.measurements) {
    const measure::Coordinates& coordinates = ui.now.measurements->coordinates;
    const Homography pose = coordinates.pose_at(ui.now.document.camera, drag.seen->frame()).value_or(unmoved);
    const auto from = coordinates.to_scene(spot_at(drag.from), pose), to = coordinates.to_scene(spot_at(drag.to), pose);
    const double turn = from && to ? std::atan2(to->y - from->y, to->x - from->x) * 180 / std::numbers::pi : 0;
    measuring.axis_deg = std::round(10 * std::remainder(measuring.axis_deg + turn, 360)) / 10;
  }
  ui.edit(project::SetMeasuring{measuring});
}

void add_corner(Ui& ui, const Drag& drag) {
  MeasureState& state = ui.state.source.measure;
  if (std::exchange(state.corners_frame, drag.seen->frame()) != drag.seen->frame() &&
      ui.now.document.measuring.moving_camera && !ui.now.source.live) {
    state.corners.clear();
  }
  const std::vector<Spot>& corners = state.corners;
  state.corners.push_back(spot_at(drag.to));
  if (corners.size() < 4) return;
  try {
    ui.show(LengthDialog{KnownPlane{state.corners_frame, in_order({corners[0], corners[1], corners[2], corners[3]})}});
    state.tool = MarkingTool::none;
  } catch (const InputError& error) {
    ui.state.notify({workbench::Notice::Kind::error, error.what()});
  }
  state.corners.clear();
}

/// The ends of the ruler or the corners of the plane. None if the camera may have moved since they were marked.
std::vector<Spot*> movable_marks(Measuring& measuring, int frame) {
  const auto is_in_place = [&](const auto& marked) {
    return marked && (!measuring.moving_camera || marked->frame == frame);
  };
  if (is_in_place(measuring.ruler)) return {&measuring.ruler->from, &measuring.ruler->to};
  std::vector<Spot*> corners;
  if (is_in_place(measuring.plane)) {
    for (Spot& corner : measuring.plane->corners) corners.push_back(&corner);
  }
  return corners;
}

void move_mark(Ui& ui, const Drag& drag) try {
  Measuring measuring = drag.seen->document.measuring;
  Spot& mark = *movable_marks(measuring, drag.seen->frame()).at(drag.mark);
  mark = mark + spot_at(drag.to - drag.from);
  check_measuring(measuring);
  ui.edit(project::SetMeasuring{measuring});
} catch (const InputError& error) {
  ui.state.notify({workbench::Notice::Kind::error, error.what()});
}

void draw_marked(std::span<const Point> points, const std::string& words, ImU32 colour = colour::text) {
  if (points.empty()) return;
  polyline(points, colour::faded(colour::stage, 0.5F), 4);
  polyline(points, colour, 1.5F);
  for (const Point point : points) disc(point, 3, colour);
  if (words.empty()) return;
  const Rect tag = Rect::at(points.back() + Point(6, -22), {std::ceil(text_width(words, Font::small)) + 12, 18});
  fill(tag, colour::shade, 4);
  text(tag, words, colour, Font::small, Align::centre);
}

void draw_calibration(const Snapshot& seen, const Mapping& mapping) {
  const measure::Coordinates& coordinates = seen.measurements->coordinates;
  const std::optional<Homography> pose = coordinates.pose_at(seen.document.camera, seen.frame());
  if (!pose) return;
  const auto draw = [&](const std::vector<std::optional<Spot>>& places, const std::string& words, ImU32 colour) {
    std::vector<Point> points;
    for (const std::optional<Spot>& place : places) {
      const std::optional<Spot> pixel = place ? coordinates.to_picture(*place, *pose) : std::nullopt;
      if (!pixel) return;
      points.push_back(mapping.to_screen(point_at(*pixel)));
    }
    draw_marked(points, words, colour);
  };
  const auto in_scene = [&](int frame, Spot pixel) {
    const std::optional<Homography> then = coordinates.pose_at(seen.document.camera, frame);
    return then ? coordinates.to_scene(pixel, *then) : std::nullopt;
  };
  const Measuring& measuring = seen.document.measuring;
  if (const std::optional<Ruler>& ruler = measuring.ruler) {
    draw({in_scene(ruler->frame, ruler->from), in_scene(ruler->frame, ruler->to)},
         fmt::format("{:g} {}", ruler->length, ruler->unit), colour::text);
  }
  if (const std::optional<KnownPlane>& plane = measuring.plane) {
    std::vector<std::optional<Spot>> round;
    for (const int corner : {1, 2, 3, 0, 1}) round.push_back(in_scene(plane->frame, plane->corners.at(corner)));
    draw(round, fmt::format("{:g} × {:g} {}", plane->width, plane->height, plane->unit), colour::text);
  }
  const std::optional<Spot> zero = coordinates.to_picture({}, *pose);
  const std::optional<Spot> arm = zero ? coordinates.to_scene(*zero + Spot{seen.source.height / 8.0, 0}, *pose) : zero;
  if (!arm) return;
  draw({Spot{}, Spot{length(*arm), 0}}, "x", colour::accent);
  draw({Spot{}, Spot{0, length(*arm)}}, "y", colour::accent);
}

}  // namespace

std::optional<std::size_t> mark_under_pointer(const Ui& ui, const Snapshot& seen, const Mapping& mapping) {
  constexpr float reach = 7;
  if (ui.state.tab != Tab::measure) return std::nullopt;
  Measuring measuring = seen.document.measuring;
  const std::vector<Spot*> marks = movable_marks(measuring, seen.frame());
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (length(mapping.to_screen(point_at(*marks[i])) - ui.input.pointer) <= reach) return i;
  }
  return std::nullopt;
}

void finish_mark(Ui& ui, const Drag& drag) {
  if (drag.kind == Drag::Kind::move_mark) return drag.moved ? move_mark(ui, drag) : void();
  MarkingTool& tool = ui.state.source.measure.tool;
  if (tool == MarkingTool::plane) return add_corner(ui, drag);
  if (tool == MarkingTool::origin) {
    place_origin(ui, drag);
  } else if (tool == MarkingTool::ruler && drag.moved && length(drag.to - drag.from) >= 1) {
    ui.show(LengthDialog{Ruler{drag.seen->frame(), spot_at(drag.from), spot_at(drag.to)}});
  } else {
    return;
  }
  tool = MarkingTool::none;
}

void draw_marks(const Ui& ui, const Snapshot& seen, const Mapping& mapping) {
  if (ui.state.tab == Tab::measure && seen.measurements) draw_calibration(seen, mapping);
  const SourceState& state = ui.state.source;
  std::vector<Point> points;
  if (state.measure.tool == MarkingTool::plane) {
    for (const Spot corner : state.measure.corners) points.push_back(mapping.to_screen(point_at(corner)));
    if (!points.empty()) points.push_back(ui.input.pointer);
  } else if (state.drag && state.drag->is_marking() && state.drag->moved) {
    points = {mapping.to_screen(state.drag->from), mapping.to_screen(state.drag->to)};
  }
  draw_marked(points, "");
  const auto* asking = std::get_if<LengthDialog>(&ui.state.dialog);
  if (const auto* plane = asking ? std::get_if<KnownPlane>(&asking->marked) : nullptr) {
    std::array<Point, 4> corners;
    std::ranges::transform(plane->corners, corners.begin(),
                           [&](Spot corner) { return mapping.to_screen(point_at(corner)); });
    draw_marked(std::array{corners[1], corners[2], corners[3], corners[0]}, "");
    draw_marked(std::array{corners[0], corners[1]}, "First side ends here", colour::accent);
  }
}

std::string marking_hint(const MeasureState& state) {
  if (state.tool == MarkingTool::ruler) return "Drag along something whose length you know";
  if (state.tool == MarkingTool::origin) return "Click where zero is, or drag from there along x";
  return fmt::format("Click corner {} of 4, going round a known rectangle", state.corners.size() + 1);
}

}  // namespace saccade::gui
