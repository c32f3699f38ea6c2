#include "document/measuring.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <saccade/errors.hpp>
#include <set>

namespace saccade {
namespace {

void demand(bool holds, const char* otherwise) {
  if (!holds) throw InputError(otherwise);
}

void demand_within(const char* what, double value, double least, double most) {
  if (value >= least && value <= most) return;
  throw InputError(fmt::format("{} must be from {:g} to {:g}", what, least, most));
}

void check_spot(Spot spot) {
  for (const double value : {spot.x, spot.y}) demand_within("a place in pixels", value, -most_pixels, most_pixels);
}

/// How far each corner stands out from the line between its neighbours, in pixels, with the sign of its turn.
std::array<double, 4> bends_of(const std::array<Spot, 4>& corners) {
  std::array<double, 4> bends{};
  for (std::size_t i = 0; i < 4; ++i) {
    const Spot before = corners[(i + 3) % 4], after = corners[(i + 1) % 4];
    bends[i] = cross(corners[i] - before, after - corners[i]) / std::max(length(after - before), 1.0);
  }
  return bends;
}

bool is_convex(const std::array<Spot, 4>& corners) {
  const auto [least, most] = std::ranges::minmax(bends_of(corners));
  return least > 0 || most < 0;
}

void check_lens(const Lens& lens) {
  check_spot(lens.centre);
  for (const double focal : {lens.focal_length.x, lens.focal_length.y}) {
    demand_within("the focal length in pixels", focal, 1, 1e8);
  }
  const std::size_t count = lens.distortion.size();
  demand(count == 4 || (!lens.fisheye && (count == 5 || count == 8 || count == 12 || count == 14)),
         "a lens has 4, 5, 8, 12 or 14 distortion coefficients, and a fisheye has 4");
  for (const double value : lens.distortion) demand_within("a distortion coefficient", value, -1e8, 1e8);
}

void check_questions(const Measuring& measuring) {
  demand_within("the number of distances and angles between targets", static_cast<double>(measuring.relations.size()),
                0, max_relations);
  for (const auto& [targets] : measuring.relations) {
    demand(targets.size() == 2 || targets.size() == 3, "give two targets for a distance, or three for an angle");
    demand(std::set(targets.begin(), targets.end()).size() == targets.size(), "a target stands twice");
  }
  demand_within("the number of fits", static_cast<double>(measuring.fits.size()), 0, max_fits);
  for (const FitRequest& fit : measuring.fits) {
    demand(fit.quantity != Quantity::time, "a fit is against time, so it needs another quantity");
    demand(fit.last.value_or(fit.first) >= fit.first, "the span of a fit ends before it starts");
  }
  demand_within("the number of plotted quantities", static_cast<double>(measuring.plot.shown.size()), 1,
                PlotChoice::max_panels);
}

}  // namespace

double length(Spot step) { return std::hypot(step.x, step.y); }

Spot turned(Spot step, double degrees) {
  const double cosine = std::cos(degrees * std::numbers::pi / 180), sine = std::sin(degrees * std::numbers::pi / 180);
  return {step.x * cosine - step.y * sine, step.x * sine + step.y * cosine};
}

std::string Measuring::unit() const {
  if (plane) return plane->unit;
  if (ruler) return ruler->unit;
  return scale ? scale->unit : "px";
}

std::vector<int> Measuring::marked_frames() const {
  std::vector<int> frames;
  if (plane) frames.push_back(plane->frame);
  if (ruler) frames.push_back(ruler->frame);
  if (origin) frames.push_back(origin->frame);
  return frames;
}

std::optional<Calibration> Measuring::calibration(double pixel_aspect) const {
  if (!ruler) return scale;
  const Spot step = ruler->to - ruler->from;
  return Calibration{ruler->length / length({step.x * pixel_aspect, step.y}), ruler->unit};
}

std::array<Spot, 4> in_order(std::array<Spot, 4> corners) {
  for (const Spot corner : corners) check_spot(corner);
  if (!is_convex(corners)) std::swap(corners[2], corners[3]);
  demand(std::ranges::all_of(bends_of(corners), [](double bend) { return std::abs(bend) >= 1; }),
         "the plane's corners lie in a line, or three of them do");
  demand(is_convex(corners), "the plane's corners must go in order round a rectangle");
  return corners;
}

void check_measuring(const Measuring& measuring) {
  const auto& [scale, ruler, plane] = std::tie(measuring.scale, measuring.ruler, measuring.plane);
  demand(std::ranges::count(std::array{scale.has_value(), ruler.has_value(), plane.has_value()}, true) <= 1,
         "a ruler and a plane each set the scale; give one");
  if (ruler) {
    for (const Spot end : {ruler->from, ruler->to}) check_spot(end);
    demand(length(ruler->to - ruler->from) >= 1, "the ruler has no length: its ends are less than a pixel apart");
    demand_within("the ruler's length", ruler->length, least_length, most_length);
  }
  if (plane) {
    demand(in_order(plane->corners) == plane->corners, "the plane's corners must go in order round a rectangle");
    for (const double side : {plane->width, plane->height}) {
      demand_within("a side of the plane", side, least_length, most_length);
    }
  }
  if (measuring.origin) check_spot(measuring.origin->at);
  demand_within("the axis in degrees", measuring.axis_deg, -360, 360);
  if (measuring.lens) check_lens(*measuring.lens);
  demand_within("the rate of capture", measuring.capture_fps.value_or(1), 1e-6, 1e9);
  demand_within("the smoothing in seconds", measuring.smoothing_s.value_or(0), 0, 1e9);
  demand_within("the strobe's interval in seconds", measuring.drawing.strobe_s.value_or(1), 1e-9, 1e9);
  check_questions(measuring);
}

}  // namespace saccade
