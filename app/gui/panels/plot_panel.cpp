#include <fmt/format.h>

#include "gui/panels/panels.hpp"
#include "gui/widgets.hpp"
#include "measure/tables.hpp"

namespace saccade::gui {
namespace {

constexpr Rgb as_rgb(ImU32 colour) {
  return {static_cast<std::uint8_t>(colour >> IM_COL32_R_SHIFT), static_cast<std::uint8_t>(colour >> IM_COL32_G_SHIFT),
          static_cast<std::uint8_t>(colour >> IM_COL32_B_SHIFT)};
}

void paint_plot(const measure::Plot& plot, const Rect& area) {
  const auto ink = [](Rgb colour) { return IM_COL32(colour.red, colour.green, colour.blue, 255); };
  const auto placed = [&](Spot spot) { return area.min + point_at(spot); };
  const DrawingLimit clip(area);
  std::vector<Point> points;
  for (const measure::Plot::Line& line : plot.lines) {
    points.resize(line.points.size());
    std::ranges::transform(line.points, points.begin(), placed);
    polyline(points, ink(line.colour), static_cast<float>(line.width));
  }
  for (const measure::Plot::Dot& dot : plot.dots) disc(placed(dot.at), static_cast<float>(dot.radius), ink(dot.colour));
  for (const auto& [at, along, words] : plot.labels) {
    const Point size{std::ceil(text_width(words, Font::small)) + 2, 16};
    text(Rect::at(placed(at) - size * Point(static_cast<float>(along), 0.5F), size), words, colour::dim, Font::small);
  }
}

void zoom_and_seek(Ui& ui, const Rect& area, const measure::Plot& plot) {
  const Touch mouse = touch(area, "plot", ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight);
  const ImGuiIO& io = ImGui::GetIO();
  MeasureState& state = ui.state.source.measure;
  const Spot pointer = spot_at(ui.input.pointer - area.min);
  const measure::Interval shown = plot.shown;
  const double value = shown.at(std::clamp(plot.columns.share_at(pointer.x), 0.0, 1.0));
  const auto zoom_to = [&](double from, double to) {
    if (std::abs(to - from) > 1e-4 * std::abs(to)) state.zoom = {std::min(from, to), std::max(from, to)};
  };
  if (mouse.pressed) ui.state.source.scrubbed.reset();
  if (mouse.pressed && io.KeyShift) state.span_start = value;
  if (state.span_start) {
    const auto x = static_cast<float>(plot.columns.at(shown.share_at(*state.span_start)));
    fill(Rect::spanning({area.min.x + x, area.min.y}, {area.clamp(ui.input.pointer).x, area.max.y}),
         colour::faded(colour::accent, 0.15F));
    if (mouse.held) return;
    if (std::abs(pointer.x - x) > 4) zoom_to(*state.span_start, value);
    state.span_start.reset();
  } else if (mouse.hovered && io.MouseWheel != 0) {
    const double factor = std::pow(0.8, io.MouseWheel);
    zoom_to(value + (shown.least - value) * factor, value + (shown.most - value) * factor);
  } else if (mouse.held && !io.MouseDown[ImGuiMouseButton_Left]) {
    const double shift = -io.MouseDelta.x / plot.columns.width() * shown.width();
    zoom_to(shown.least + shift, shown.most + shift);
  } else if (mouse.held && !ui.now.source.live) {
    const std::optional<int> frame = frame_near(pointer, plot, *ui.now.measurements, ui.now.document.measuring.plot);
    if (!frame || std::exchange(ui.state.source.scrubbed, frame) == frame) return;
    ui.send(workbench::Play{false});
    ui.send(workbench::Seek{*frame});
  }
}

/// The selected target's values on the frame shown.
std::string readout(const Ui& ui) {
  const measure::Measurements& measurements = *ui.now.measurements;
  std::string words;
  for (const Quantity quantity : ui.now.document.measuring.plot.shown) {
    const auto series = std::ranges::find_if(measurements.series, [&](const measure::Series& one) {
      return one.tells(quantity) && (one.relation || one.id == ui.state.source.selected);
    });
    const measure::Sample* sample = series == measurements.series.end() ? nullptr : series->at(ui.now.frame());
    if (!sample || !sample->has(quantity)) continue;
    words += fmt::format("{} {:.4g} {}     ", name_of(quantity), (*sample)[quantity],
                         measure::unit_text(quantity, measurements.unit));
  }
  return words;
}

}  // namespace

void plot_panel(Ui& ui, Rect area) {
  fill(area, colour::well);
  fill(area.cut_left(1), colour::line);
  if (ui.now.document.targets.empty())
    return text(area, "Track a target to see its motion", colour::faint, Font::small, Align::centre);
  if (!ui.now.measurements) return waiting_screen(area, "Measuring…");
  MeasureState& state = ui.state.source.measure;
  const PlotChoice& choice = ui.now.document.measuring.plot;
  if (std::exchange(state.zoomed, choice.against) != choice.against) state.zoom.reset();
  Rect footer = area.cut_bottom(26).inset(8, 2);
  if (state.zoom && button_right(footer, {.label = "Show all", .emphasis = Emphasis::quiet})) state.zoom.reset();
  text(footer.inset(4, 0), readout(ui), colour::text, Font::small);
  std::optional<measure::Plot>& kept = state.views.plot;
  const Spot size = spot_at(area.size());
  if (std::exchange(state.views.choice, choice) != choice || !kept || kept->view.size != size ||
      kept->view.zoom != state.zoom)
    kept = lay_out(*ui.now.measurements, choice, {size, as_rgb(colour::dim), as_rgb(colour::line), state.zoom});
  const measure::Plot plot = with_cursor(*kept, *ui.now.measurements, choice, ui.now.frame());
  paint_plot(plot, area);
  zoom_and_seek(ui, area, plot);
}

}  // namespace saccade::gui
