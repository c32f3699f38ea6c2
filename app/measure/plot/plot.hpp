#pragma once

#include "common/named_track.hpp"
#include "measure/measurements.hpp"

// The one layout of a plot, which the window, SVG and PNG all draw. It is in points, with y down.
namespace saccade::measure {

struct Interval {
  double least = HUGE_VAL;
  double most = -HUGE_VAL;

  void include(double value) { least = std::min(least, value), most = std::max(most, value); }
  [[nodiscard]] bool holds(double value) const { return value >= least && value <= most; }
  [[nodiscard]] double width() const { return most - least; }
  [[nodiscard]] double share_at(double value) const { return (value - least) / width(); }
  [[nodiscard]] double at(double share) const { return least + share * width(); }
};

struct PlotView {
  Spot size{900, 700};
  Rgb ink{30, 30, 30};
  Rgb grid{222, 222, 222};
  std::optional<Interval> zoom{};  ///< Of the horizontal axis. The vertical ones fit what it leaves.
  std::optional<int> cursor{};     ///< A frame.
};

struct Plot {
  static constexpr double text_size = 12;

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
    Quantity quantity;
    Interval rows;  ///< From its top to its bottom.
    Interval values;
  };

  PlotView view;
  Quantity against = Quantity::time;
  Interval columns{};  ///< From the panels' left to their right.
  Interval shown{};    ///< Of the horizontal axis.
  std::vector<Panel> panels{};
  std::vector<Line> lines{};
  std::vector<Dot> dots{};
  std::vector<Label> labels{};

  [[nodiscard]] Spot place_of(const Panel& panel, double across, double up) const {
    return {columns.at(shown.share_at(across)), panel.rows.at(1 - panel.values.share_at(up))};
  }
};

[[nodiscard]] Plot lay_out(const Measurements& measurements, const PlotChoice& choice, const PlotView& view = {});

/// The frame of the sample nearest to a point: in time alone, if that is the horizontal axis.
[[nodiscard]] std::optional<int> frame_near(Spot point, const Plot& plot, const Measurements& measurements,
                                            const PlotChoice& choice);

[[nodiscard]] std::string svg_of(const Plot& plot);

/// With two pixels a point.
[[nodiscard]] std::string png_of(const Plot& plot);

}  // namespace saccade::measure
