#include "eval/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "measure/plot/plot.hpp"

namespace saccade::eval {
namespace {

using measure::Interval;
using measure::Plot;

// They suit the report's light and dark pages alike. Its style sheet has the same for the legend.
constexpr Rgb ink{128, 136, 150};
constexpr Rgb grid{176, 182, 192};
constexpr Rgb absent_colour{160, 160, 160};
constexpr Rgb lost_colour = target_colour(4);

/// One panel of shares, from 0 to 1, over an axis from 0 to `end`.
Plot share_plot(Spot size, double end) {
  Plot plot({size, ink, grid});
  plot.shown = {0, std::max(end, 1.0)};
  plot.panels = {{{Plot::line_height, size.y - 2 * Plot::line_height - 4}, {0, 1}}};
  return plot;
}

/// The values are evenly spread along the axis. A negative one leaves a gap.
void add_curve(Plot& plot, std::span<const double> values, std::size_t contender) {
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (values[index] < 0) continue;
    if (index == 0 || values[index - 1] < 0)
      plot.lines.push_back({{}, target_colour(static_cast<TargetId>(contender)), 2});
    const double across = plot.shown.at(static_cast<double>(index) / std::max<double>(values.size() - 1, 1));
    plot.lines.back().points.push_back(plot.place_of(plot.panels[0], across, values[index]));
  }
}

/// Fills these rows of the plot wherever `holds` is true of a frame.
void add_bands(Plot& plot, int frames, const std::function<bool(int)>& holds, Interval rows, Rgb colour) {
  const auto at = [&](int frame) {
    return Spot{plot.columns.at(std::clamp(plot.shown.share_at(frame - 0.5), 0.0, 1.0)), rows.at(0.5)};
  };
  for (int from = 0, to = 0; from < frames; from = ++to) {
    while (to < frames && holds(to)) ++to;
    if (to > from) plot.lines.push_back({{at(from), at(to)}, colour, rows.width()});
  }
}

/// Saccade's curve is drawn last, over the peer's.
template <class Curve>
std::string mean_chart(const Evaluation& evaluation, Curve Scores::* curve, double end, const char* title) {
  Plot plot = share_plot({520, 320}, end);
  plot.add_axes(plot.panels[0], "share of frames");
  plot.label_across(title);
  for (std::size_t index = evaluation.contenders.size(); index-- > 0;) {
    add_curve(plot, figures_of(evaluation.results, index).scores.*curve, index);
  }
  return svg_of(plot, false);
}

/// A long clip is shown by the least overlap in each stretch, so that a short failure stays visible.
std::vector<double> overlap_series(const Trajectory& trajectory, const GroundTruth& truth) {
  constexpr std::size_t max_points = 2000;
  std::vector<double> series(std::min(truth.size(), max_points), -1);
  for (std::size_t frame = 0; frame < truth.size(); ++frame) {
    if (!truth[frame]) continue;
    double& point = series[frame * series.size() / truth.size()];
    const double shared = overlap(trajectory[frame], truth[frame]);
    point = point < 0 ? shared : std::min(point, shared);
  }
  return series;
}

template <class Rectangle>
std::string outline(const Rectangle& box, std::string_view style) {
  return fmt::format(R"(<rect class="line {}" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"/>)", style, box.x,
                     box.y, box.width, box.height);
}

}  // namespace

std::string success_chart(const Evaluation& evaluation) {
  return mean_chart(evaluation, &Scores::success, 1, "overlap threshold");
}

std::string precision_chart(const Evaluation& evaluation) {
  return mean_chart(evaluation, &Scores::precision, max_centre_error, "centre error in pixels");
}

std::string overlap_chart(const ClipResult& result, std::span<const Contender> contenders) {
  const GroundTruth& truth = result.clip.truth;
  const Trajectory& ours = result.outcomes.front().replay.trajectory;
  const int frames = static_cast<int>(truth.size());
  Plot plot = share_plot({1080, 150}, frames - 1);
  const Interval rows = plot.panels[0].rows;
  add_bands(plot, frames, [&](int frame) { return !truth[frame]; }, rows, absent_colour);
  add_bands(
      plot, frames, [&](int frame) { return ours[frame] && ours[frame]->state == TrackState::lost; },
      {rows.most - 7, rows.most}, lost_colour);
  plot.add_axes(plot.panels[0], "overlap");
  plot.label_across("frame");
  for (std::size_t index = contenders.size(); index-- > 0;) {
    add_curve(plot, overlap_series(result.outcomes[index].replay.trajectory, truth), index);
  }
  return svg_of(plot, false);
}

std::string still_with_boxes(const Still& still, const ClipResult& result, std::span<const Contender> contenders) {
  std::string boxes = outline(*result.clip.truth[still.frame], "truth");
  for (std::size_t index = contenders.size(); index-- > 0;) {
    const Observation& track = *result.outcomes[index].replay.trajectory[still.frame];
    boxes += outline(track.box(),
                     fmt::format("{}{}", contenders[index].name(), track.state == TrackState::lost ? " guess" : ""));
  }
  return fmt::format(R"(<svg viewBox="0 0 {0} {1}"><image width="{0}" height="{1}" href="{2}"/>{3}</svg>)", still.width,
                     still.height, still.url, boxes);
}

}  // namespace saccade::eval
