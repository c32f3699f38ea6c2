#include "gui/panels/plots.hpp"

#include <fmt/format.h>

#include "gui/widgets.hpp"

namespace saccade::gui {
namespace {

using Quantity = std::optional<double> Measurement::*;
using Samples = std::vector<std::pair<int, Measurement>>;

void plot(const Samples& samples, Quantity quantity, const Rect& area, const TimeAxis& axis, ImU32 colour) {
  fill(area, colour::well, 4);
  const bool from_zero = quantity == &Measurement::speed || quantity == &Measurement::confidence;
  double low = from_zero ? 0 : HUGE_VAL;
  double high = quantity == &Measurement::confidence ? 1 : -HUGE_VAL;
  for (const auto& [frame, sample] : samples) {
    low = std::min(low, (sample.*quantity).value_or(low));
    high = std::max(high, (sample.*quantity).value_or(high));
  }
  if (low > high) return;
  const DrawingLimit clip(area);
  std::vector<Point> run;
  for (const auto& [frame, sample] : samples) {
    if (const std::optional<double> value = sample.*quantity) {
      const auto share = static_cast<float>(high > low ? (*value - low) / (high - low) : 0.5);
      run.emplace_back(axis.middle_of(frame), area.max.y - 4 - share * (area.height() - 8));
    } else {
      polyline(std::exchange(run, {}), colour, 1.5F);
    }
  }
  polyline(run, colour, 1.5F);
  const std::string span = fmt::format("{:.4g} to {:.4g}", low, high);
  const Rect label = Rect(area).cut_right(text_width(span, Font::small) + 12).cut_bottom(16);
  fill(label, colour::faded(colour::well, 0.85F), 4);
  text(label, span, colour::faint, Font::small, Align::centre);
}

}  // namespace

Measurement measure(const Snapshot& snapshot, const project::Target& target, int frame) {
  const project::Row* row = target.rows.find(frame);
  if (!row) return {};
  if (row->state == TrackState::lost) return {{}, {}, {}, row->confidence};
  const double height = snapshot.document.calibration.value_or(Calibration{}).units_per_pixel;
  const double width = snapshot.document.calibration ? height * snapshot.source.pixel_aspect : 1;
  const Point centre = Rect::of(row->box).centre();
  Measurement result{centre.x * width, centre.y * height, {}, row->confidence};
  const project::Row* before = target.rows.find(frame - 1);
  if (before && before->state != TrackState::lost && before->time_s < row->time_s) {
    const Point step = centre - Rect::of(before->box).centre();
    result.speed = std::hypot(step.x * width, step.y * height) / (row->time_s - before->time_s);
  }
  return result;
}

void plots(const Ui& ui, Rect area, const TimeAxis& axis) {
  const project::Target* target = ui.selected();
  if (!target) return text(area, "The plots show the selected target", colour::faint, Font::small, Align::centre);
  Samples samples;
  const int stride = std::max(static_cast<int>(axis.window.count / axis.width), 1);
  for (int frame = axis.first_frame() / stride * stride; frame <= axis.last_frame(); frame += stride) {
    samples.emplace_back(frame, measure(ui.now, *target, frame));
  }
  const Measurement current = measure(ui.now, *target, ui.now.frame());
  const std::string unit = ui.now.document.calibration ? ui.now.document.calibration->unit : "px";
  const float height = area.height() / 4;
  const auto draw = [&](const char* name, Quantity quantity, const std::string& suffix) {
    Rect row = area.cut_top(height).inset(0, 2);
    Rect label = row.cut_left(axis.left - row.min.x).inset(14, 2);
    text(label.cut_top(label.height() / 2), name, colour::dim, Font::small);
    if (current.*quantity)
      text(label, fmt::format("{:.4g} {}", *(current.*quantity), suffix), colour::text, Font::small);
    plot(samples, quantity, Rect::at(row.min, {axis.width, row.height()}), axis,
         colour::of_target(*ui.state.source.selected));
  };
  draw("Across", &Measurement::x, unit);
  draw("Down", &Measurement::y, unit);
  draw("Speed", &Measurement::speed, unit + "/s");
  draw("Confidence", &Measurement::confidence, "");
}

}  // namespace saccade::gui
