#include "measure/plot/plot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/text.hpp"
#include "measure/tables.hpp"

namespace saccade::measure {
namespace {

constexpr double line_height = Plot::line_height;
constexpr double left_margin = Plot::left_margin;
constexpr double right_margin = Plot::right_margin;
constexpr double letter_width = 0.58 * Plot::text_size;
constexpr int most_legend_rows = 3;
constexpr std::size_t most_points = 12'000;  ///< Of a panel, whose series share them.
constexpr std::size_t most_dots = 400;       ///< More would merge into a band.

bool is_plotted(const Series& series, Quantity quantity, const PlotChoice& choice) {
  // Against a relation, its own series carries the other quantities too.
  const bool tells = choice.against >= Quantity::separation && quantity < Quantity::separation
                         ? series.tells(choice.against)
                         : series.tells(quantity);
  return tells && (series.relation || std::ranges::count(choice.left_out, series.id) == 0);
}

/// Calls visit(series, sample) for all that a panel could show.
void for_each_sample(const Measurements& measurements, Quantity quantity, const PlotChoice& choice, const auto& visit) {
  for (const Series& series : measurements.series) {
    if (!is_plotted(series, quantity, choice)) continue;
    for (const Sample& sample : series.samples) {
      if (std::isfinite(sample[quantity] + sample[choice.against])) visit(series, sample);
    }
  }
}

Interval with_room(Interval values, double share) {
  if (values.least > values.most) return {0, 1};
  const double size = std::max(std::abs(values.least), std::abs(values.most));
  const double room = values.width() > 1e-5 * size ? share * values.width() : std::max(1e-4 * size, 1e-9);
  return {values.least - room, values.most + room};
}

std::string axis_title(Quantity quantity, const std::string& length_unit) {
  const std::string unit = unit_text(quantity, length_unit);
  return unit.empty() ? std::string(name_of(quantity)) : fmt::format("{} ({})", name_of(quantity), printable(unit));
}

/// The lowest and the highest of every `stride` points, and the ends, so that no peak is lost.
std::vector<Spot> thinned(std::vector<Spot> points, std::size_t stride) {
  if (stride <= 2) return points;
  std::vector<Spot> kept{points.front()};
  for (std::size_t first = 0; first < points.size(); first += stride) {
    const auto part = std::span(points).subspan(first, std::min(stride, points.size() - first));
    const auto [low, high] = std::ranges::minmax_element(part, {}, &Spot::y);
    kept.insert(kept.end(), {*std::min(low, high), *std::max(low, high)});
  }
  kept.push_back(points.back());
  return kept;
}

class Plotter {
 public:
  Plotter(const Measurements& measurements, const PlotChoice& choice, Plot plot)
      : measurements_(measurements), choice_(choice), plot_(std::move(plot)) {}

  Plot run() {
    for (const Quantity quantity : choice_.shown) {
      if (plot_.view.zoom) break;
      for_each_sample(measurements_, quantity, choice_,
                      [&](const Series&, const Sample& sample) { plot_.shown.include(sample[choice_.against]); });
    }
    plot_.shown = with_room(plot_.view.zoom.value_or(plot_.shown), plot_.view.zoom ? 0 : 0.015);
    double top = add_legend();
    const double height = (plot_.view.size.y - top - 2 * line_height - 8) / static_cast<double>(choice_.shown.size());
    for (const Quantity quantity : choice_.shown) {
      add_panel(quantity, {top + line_height + 6, top + std::max(height, line_height + 7)});
      top = plot_.panels.back().rows.most;
    }
    plot_.label_across(axis_title(choice_.against, measurements_.unit));
    return std::move(plot_);
  }

  Plot with_cursor(int frame) {
    for (const Plot::Panel& panel : plot_.panels) add_cursor(panel, frame);
    return std::move(plot_);
  }

 private:
  /// Relations take the colours that follow the targets'.
  [[nodiscard]] Rgb colour_of(const Series& series) const {
    const Rgb own =
        target_colour(series.relation ? static_cast<TargetId>(&series - measurements_.series.data()) : series.id);
    // The yellow is made for video, and pales on paper.
    constexpr int palest_green = 180;
    const double share = plot_.view.ink.green < palest_green / 2 ? std::min(1.0 * palest_green / own.green, 1.0) : 1;
    const auto dimmed = [&](int level) { return static_cast<std::uint8_t>(level * share); };
    return {dimmed(own.red), dimmed(own.green), dimmed(own.blue)};
  }

  /// Returns its lower edge.
  double add_legend() {
    Spot at{left_margin, line_height / 2 + 6};
    int rows = 1;
    for (const Series& series : measurements_.series) {
      const auto shows = [&](Quantity quantity) { return is_plotted(series, quantity, choice_); };
      if (std::ranges::none_of(choice_.shown, shows)) continue;
      const double width = 36 + letter_width * static_cast<double>(series.label.size());
      if (at.x > left_margin && at.x + width > plot_.view.size.x - right_margin) {
        if (rows++ == most_legend_rows) {
          plot_.labels.push_back({at, 0, "…"});
          break;
        }
        at = {left_margin, at.y + line_height};
      }
      plot_.lines.push_back({{at, at + Spot{16, 0}}, colour_of(series), 3});
      plot_.labels.push_back({at + Spot{22, 0}, 0, printable(series.label)});
      at.x += width;
    }
    return at.y + line_height / 2;
  }

  void add_panel(Quantity quantity, Interval rows) {
    Plot::Panel& panel = plot_.panels.emplace_back(Plot::Panel{rows, {}, quantity});
    std::size_t count = 0;
    for_each_sample(measurements_, quantity, choice_, [&](const Series&, const Sample& sample) {
      if (!plot_.shown.holds(sample[choice_.against])) return;
      panel.values.include(sample[quantity]);
      ++count;
    });
    if (quantity == Quantity::speed || quantity == Quantity::confidence) panel.values.include(0);
    panel.values = with_room(panel.values, 0.06);
    plot_.add_axes(panel, axis_title(quantity, measurements_.unit));
    for (const Series& series : measurements_.series) {
      if (!is_plotted(series, quantity, choice_)) continue;
      const bool dotted = count <= most_dots && add_seen_places(panel, series);
      add_series(panel, series, 2 * count / most_points + 1, dotted ? 1 : 2);
    }
    add_fits(panel);
  }

  /// Dots for the places before smoothing, which show their scatter. False if the panel is not of places.
  bool add_seen_places(const Plot::Panel& panel, const Series& series) {
    using enum Quantity;
    const auto is_place = [](Quantity quantity) { return quantity == x || quantity == y; };
    if (!is_place(panel.quantity) || !(is_place(choice_.against) || choice_.against == time)) return false;
    for (Sample sample : series.samples) {
      sample[x] = sample.seen.x, sample[y] = sample.seen.y;
      if (!plot_.shown.holds(sample[choice_.against]) || !panel.values.holds(sample[panel.quantity])) continue;
      plot_.dots.push_back(
          {plot_.place_of(panel, sample[choice_.against], sample[panel.quantity]), colour_of(series), 2});
    }
    return true;
  }

  void add_series(const Plot::Panel& panel, const Series& series, std::size_t stride, double width) {
    std::vector<Spot> run;
    const auto end_run = [&] {
      if (run.size() == 1) plot_.dots.push_back({run[0], colour_of(series), 1.5});
      if (run.size() > 1) plot_.lines.push_back({thinned(run, stride), colour_of(series), width});
      run.clear();
    };
    for (const Sample& sample : series.samples) {
      const bool inside = plot_.shown.holds(sample[choice_.against]) && panel.values.holds(sample[panel.quantity]);
      if (!inside || (!sample.joins && panel.quantity != Quantity::confidence)) end_run();
      if (inside) run.push_back(plot_.place_of(panel, sample[choice_.against], sample[panel.quantity]));
    }
    end_run();
  }

  void add_fits(const Plot::Panel& panel) {
    const auto is_here = [&](const Fit& fit) {
      return choice_.against == Quantity::time && fit.quantity == panel.quantity &&
             is_plotted(measurements_.series[fit.series], fit.quantity, choice_);
    };
    const Fit* last = nullptr;
    for (const Fit& fit : measurements_.fits) {
      if (!is_here(fit)) continue;
      last = &fit;
      const Interval span{std::max(fit.curve.start_s, plot_.shown.least), std::min(fit.curve.end_s, plot_.shown.most)};
      constexpr int dashes = 70, steps_a_dash = 6;
      for (int dash = 0; dash < dashes && span.width() > 0; ++dash) {
        Plot::Line line{{}, plot_.view.ink, 2};
        for (int step = 0; step < steps_a_dash - 1; ++step) {
          const double time_s = span.at((dash + 1.0 * step / steps_a_dash) / dashes), value = fit.curve.at(time_s);
          if (panel.values.holds(value)) line.points.push_back(plot_.place_of(panel, time_s, value));
        }
        if (line.points.size() > 1) plot_.lines.push_back(std::move(line));
      }
    }
    if (!last) return;
    plot_.labels.push_back({{plot_.columns.most, panel.rows.least - line_height / 2},
                            1,
                            printable(measurements_.series[last->series].label + ": " +
                                      parameter_text(last->curve.parameters[0], last->quantity, measurements_.unit))});
  }

  void add_cursor(const Plot::Panel& panel, int frame) {
    bool needs_line = choice_.against == Quantity::time;
    for (const Series& series : measurements_.series) {
      const Sample* sample = series.at(frame);
      if (!sample || !plot_.shown.holds((*sample)[choice_.against])) continue;
      const Spot at = plot_.place_of(panel, (*sample)[choice_.against], (*sample)[panel.quantity]);
      if (std::exchange(needs_line, false)) {
        plot_.lines.push_back({{{at.x, panel.rows.least}, {at.x, panel.rows.most}}, plot_.view.ink});
      }
      if (is_plotted(series, panel.quantity, choice_) && panel.rows.holds(at.y)) {
        plot_.dots.push_back({at, colour_of(series), 4.5});
      }
    }
  }

  const Measurements& measurements_;
  const PlotChoice& choice_;
  Plot plot_;
};

}  // namespace

Plot lay_out(const Measurements& measurements, const PlotChoice& choice, const PlotView& view) {
  return Plotter(measurements, choice, Plot(view)).run();
}

Plot with_cursor(Plot plot, const Measurements& measurements, const PlotChoice& choice, int frame) {
  return Plotter(measurements, choice, std::move(plot)).with_cursor(frame);
}

std::optional<int> frame_near(Spot point, const Plot& plot, const Measurements& measurements,
                              const PlotChoice& choice) {
  std::optional<int> frame;
  double nearest = HUGE_VAL;
  for (const Plot::Panel& panel : plot.panels) {
    for_each_sample(measurements, panel.quantity, choice, [&](const Series&, const Sample& sample) {
      const Spot miss = plot.place_of(panel, sample[choice.against], sample[panel.quantity]) - point;
      const double distance = choice.against == Quantity::time ? std::abs(miss.x) : length(miss);
      if (distance >= nearest) return;
      nearest = distance;
      frame = sample.frame;
    });
  }
  return frame;
}

}  // namespace saccade::measure
