#include <fmt/format.h>

#include "measure/plot/plot.hpp"

namespace saccade::measure {
namespace {

/// Round values, at least `spacing` points apart on an axis of `points`, with their texts.
std::vector<std::pair<double, std::string>> ticks_on(Interval values, double points, double spacing) {
  const double least_step = values.width() * spacing / std::max(points, spacing);
  double step = std::pow(10, std::floor(std::log10(least_step)));
  for (const double factor : {2.0, 2.5, 2.0}) step *= step < least_step ? factor : 1;
  std::vector<std::pair<double, std::string>> ticks;
  for (int i = 0; i <= points / spacing; ++i) {
    const double value = (std::ceil(values.least / step) + i) * step + 0.0;
    if (values.holds(value)) ticks.emplace_back(value, fmt::format("{:.6g}", value));
  }
  return ticks;
}

auto ticks_across(const Plot& plot) { return ticks_on(plot.shown, plot.columns.width(), 56); }

}  // namespace

void Plot::add_axes(const Panel& panel, std::string title) {
  const auto [left, right] = columns;
  const auto [top, bottom] = panel.rows;
  for (const auto& [value, text] : ticks_on(panel.values, panel.rows.width(), 26)) {
    const double y = place_of(panel, 0, value).y;
    lines.push_back({{{left, y}, {right, y}}, view.grid});
    labels.push_back({{left - 6, y}, 1, text});
  }
  for (const auto& [value, text] : ticks_across(*this)) {
    const double x = place_of(panel, value, 0).x;
    lines.push_back({{{x, top}, {x, bottom}}, view.grid});
  }
  lines.push_back({{{left, top}, {left, bottom}, {right, bottom}}, view.ink});
  labels.push_back({{left, top - line_height / 2}, 0, std::move(title)});
}

void Plot::label_across(std::string title) {
  const double y = panels.back().rows.most + 12;
  for (const auto& [value, text] : ticks_across(*this))
    labels.push_back({{columns.at(shown.share_at(value)), y}, 0.5, text});
  labels.push_back({{columns.at(0.5), y + line_height}, 0.5, std::move(title)});
}

}  // namespace saccade::measure
