#include "eval/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace saccade::eval {
namespace {

/// A chart of shares, from 0 to 1, over an axis from 0 to `x_end`.
class Chart {
 public:
  Chart(double width, double height, double x_end) : width_(width), height_(height), x_end_(std::max(x_end, 1.0)) {}

  void axes(double x_step, int y_ticks, std::string_view x_label) {
    for (int tick = 0; tick <= y_ticks; ++tick) {
      const double share = 1.0 * tick / y_ticks;
      body_ += fmt::format(R"(<path class="grid" d="M{} {:.1f}H{}"/><text x="{}" y="{:.1f}" class="y">{:g}</text>)",
                           left, y_of(share), x_of(x_end_), left - 7, y_of(share) + 4, share);
    }
    for (int tick = 0; tick * x_step <= x_end_; ++tick) {
      const double value = tick * x_step;
      body_ += fmt::format(R"(<text x="{:.1f}" y="{}">{:g}</text>)", x_of(value), y_of(0) + 17, value);
    }
    body_ += fmt::format(R"(<text x="{}" y="{}">{}</text>)", x_of(x_end_ / 2), height_ - 3, x_label);
  }

  /// The values are evenly spread along the axis. A negative one leaves a gap.
  void line(std::span<const double> values, std::string_view style) {
    std::string path;
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (values[index] < 0) continue;
      const double x = x_end_ * index / std::max<std::size_t>(values.size() - 1, 1);
      path +=
          fmt::format("{}{:.1f} {:.1f}", index > 0 && values[index - 1] >= 0 ? 'L' : 'M', x_of(x), y_of(values[index]));
    }
    body_ += fmt::format(R"(<path class="line {}" d="{}"/>)", style, path);
  }

  /// Fills the chart between two shares, wherever `holds` is true of a whole number on the axis.
  void bands(const std::function<bool(int)>& holds, double low, double high, std::string_view style) {
    for (int from = 0; from <= x_end_; ++from) {
      int to = from;
      while (to <= x_end_ && holds(to)) ++to;
      if (to == from) continue;
      body_ += fmt::format(R"(<path class="{}" d="M{:.1f} {:.1f}H{:.1f}V{:.1f}H{:.1f}z"/>)", style, x_of(from - 0.5),
                           y_of(low), x_of(to - 0.5), y_of(high), x_of(from - 0.5));
      from = to;
    }
  }

  [[nodiscard]] std::string svg(std::string_view title) const {
    return fmt::format(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="{}">{}</svg>)", width_, height_, title,
                       body_);
  }

 private:
  static constexpr double left = 36, right = 18, top = 10, bottom = 40;

  [[nodiscard]] double x_of(double x) const { return left + (width_ - left - right) * std::clamp(x / x_end_, 0., 1.); }
  [[nodiscard]] double y_of(double share) const { return height_ - bottom - (height_ - top - bottom) * share; }

  double width_, height_, x_end_;
  std::string body_;
};

/// Saccade's curve is drawn last, over the peer's.
template <class Curve>
std::string mean_chart(const Evaluation& evaluation, Curve Scores::* curve, double x_end, std::string_view x_label) {
  Chart chart(520, 320, x_end);
  chart.axes(x_end / 5, 5, x_label);
  for (std::size_t index = evaluation.contenders.size(); index-- > 0;) {
    chart.line(figures_of(evaluation.results, index).scores.*curve, evaluation.contenders[index].name());
  }
  return chart.svg(fmt::format("Share of frames by {}", x_label));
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

/// The least of 1, 2, 5, 10, 20 ... that crosses `length` in a dozen steps.
double round_step(int length) {
  for (double power = 1;; power *= 10) {
    for (const int digit : {1, 2, 5}) {
      if (12 * digit * power >= length) return digit * power;
    }
  }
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
  Chart chart(1080, 150, frames - 1);
  chart.bands([&](int frame) { return frame < frames && !truth[frame]; }, 0, 1, "absent");
  chart.bands([&](int frame) { return frame < frames && ours[frame] && ours[frame]->state == TrackState::lost; }, 1,
              1.07, "lost");
  chart.axes(round_step(frames), 2, "frame");
  for (std::size_t index = contenders.size(); index-- > 0;) {
    chart.line(overlap_series(result.outcomes[index].replay.trajectory, truth), contenders[index].name());
  }
  return chart.svg("Overlap over time");
}

std::string still_with_boxes(const Still& still, const ClipResult& result, std::span<const Contender> contenders) {
  std::string boxes = outline(*result.clip.truth[still.frame], "truth");
  for (std::size_t index = contenders.size(); index-- > 0;) {
    const Track& track = *result.outcomes[index].replay.trajectory[still.frame];
    boxes += outline(track.box,
                     fmt::format("{}{}", contenders[index].name(), track.state == TrackState::lost ? " guess" : ""));
  }
  return fmt::format(R"(<svg viewBox="0 0 {0} {1}"><image width="{0}" height="{1}" href="{2}"/>{3}</svg>)", still.width,
                     still.height, still.url, boxes);
}

}  // namespace saccade::eval
