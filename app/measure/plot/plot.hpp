#pragma once

#include "document/colours.hpp"
#include "measure/measurements.hpp"

// The one layout of a plot, which the window, SVG, PNG and eval's report all draw. It is in points, with y down.
namespace saccade::measure {

struct Interval {
  double least = HUGE_VAL;
  double most = -HUGE_VAL;

  void include(double value) { least = std::min(least, value), most = std::max(most, value); }
  [[nodiscard]] bool holds(double value) const { return value >= least && value <= most; }
  [[nodiscard]] double width() const { return most - least; }
  [[nodiscard]] double share_at(double value) const { return (value - least) / width(); }
  [[nodiscard]] double at(double share) const { return least + share * width(); }

  friend bool operator==(const Interval&, const Interval&) = default;
};

struct PlotView {
  Spot size{900, 700};
  Rgb ink{30, 30, 30};
  Rgb grid{222, 222, 222};
  std::optional<Interval> zoom{};  ///< Of the horizontal axis. The vertical ones fit what it leaves.
};

struct Plot {
  static constexpr double text_size = 12;
  static constexpr double line_height = 18;
  static constexpr double left_margin = 58;
  static constexpr double right_margin = 20;

  struct Line {
    std::vector<Spot> points;
    Rgb colour;
    double width = 1;
  };
  struct Dot {
    Spot at;
    Rgb colour;
    double radius = 1;
  };
  struct Label {
    Spot at;           ///< Its height is that of the text's middle.
    double along = 0;  ///< The share of the text that lies left of it: 0, 0.5 or 1.
    std::string text;
  };
  struct Panel {
    Interval rows;  ///< From its top to its bottom.
    Interval values;
    Quantity quantity{};  ///< Of a plot of measurements.
  };

  PlotView view{};
  Interval columns{};  ///< From the panels' left to their right.
  Interval shown{};    ///< Of the horizontal axis.
  std::vector<Panel> panels{};
  std::vector<Line> lines{};
  std::vector<Dot> dots{};
  std::vector<Label> labels{};

  Plot() = default;
  explicit Plot(const PlotView& seen)
      : view(seen), columns{left_margin, std::max(seen.size.x - right_margin, left_margin + 1)} {}

  /// A panel's grid, the numbers beside it and its title. Its values and `shown` must be set.
  void add_axes(const Panel& panel, std::string title);
  /// The numbers and the title under the last panel.
  void label_across(std::string title);

  [[nodiscard]] Spot place_of(const Panel& panel, double across, double up) const {
    return {columns.at(shown.share_at(across)), panel.rows.at(1 - panel.values.share_at(up))};
  }
};

[[nodiscard]] Plot lay_out(const Measurements& measurements, const PlotChoice& choice, const PlotView& view = {});

/// Marks a frame on what lay_out() has given, without reading the other samples.
[[nodiscard]] Plot with_cursor(Plot plot, const Measurements& measurements, const PlotChoice& choice, int frame);

/// The frame of the sample nearest to a point: in time alone, if that is the horizontal axis.
[[nodiscard]] std::optional<int> frame_near(Spot point, const Plot& plot, const Measurements& measurements,
                                            const PlotChoice& choice);

/// Unless it `is_file`, it is an element for a page, which shows through it.
[[nodiscard]] std::string svg_of(const Plot& plot, bool is_file = true);

/// With two pixels a point.
[[nodiscard]] std::string png_of(const Plot& plot);

}  // namespace saccade::measure
