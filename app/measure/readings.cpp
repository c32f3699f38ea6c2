#include "measure/readings.hpp"

#include <algorithm>
#include <cmath>

#include "document/motion_marks.hpp"
#include "measure/jumps.hpp"

namespace saccade::measure {
namespace {

constexpr double most_growth = 1.5;
constexpr int size_reach = 15;  ///< A box's height is averaged over this many frames each way, for its limbs.

/// One target in a document.
struct Subject {
  const project::Target& target;
  std::span<const Tick> ticks;
  const project::Document& document;
  const Coordinates& coordinates;

  struct View {
    const Observation* row;
    Spot pixel;
    Homography pose;
  };

  /// Empty while it is lost, or the camera is.
  [[nodiscard]] std::optional<View> view_on(int frame) const {
    const Observation* row = target.rows.find(frame);
    const std::optional<Homography> pose = coordinates.pose_at(document.camera, frame);
    if (!row || row->state == TrackState::lost || !pose) return std::nullopt;
    return View{row, measured_pixel(row->geometry, document.measuring), *pose};
  }

  /// In the scene. Endless beyond the horizon.
  [[nodiscard]] double height_in(const View& view) const {
    const Spot centre = centre_of(view.row->box()), half{0, view.row->box().height / 2};
    const auto top = coordinates.to_scene(centre - half, view.pose),
               foot = coordinates.to_scene(centre + half, view.pose);
    return top && foot ? length(*top - *foot) : HUGE_VAL;
  }

  [[nodiscard]] double mean_height_px(int frame) const {
    double sum = 0, count = 0;
    for (int offset = -size_reach; offset <= size_reach; ++offset) {
      const Observation* row = target.rows.find(frame + offset);
      if (!row || row->state == TrackState::lost) continue;
      sum += row->box().height;
      ++count;
    }
    return std::max(sum / count, 1.0);
  }
};

FrameRanges frames_off_ruler(const Subject& subject, const Ruler& ruler) {
  std::optional<double> usual;
  if (const auto view = subject.view_on(ruler.frame)) usual = subject.height_in(*view);
  FrameRanges frames;
  std::optional<int> last;
  for (const auto& [frame, time_s, repeats] : subject.ticks) {
    const auto view = subject.view_on(frame);
    if (!view || view->row->state != TrackState::tracking) continue;
    if (!usual) usual = subject.height_in(*view);
    if (!(std::abs(std::log(subject.height_in(*view) / *usual)) > std::log(most_growth))) continue;
    // A box on the brink makes one span.
    for (int at = last >= frame - size_reach ? *last : frame; at <= frame; ++at) frames.add(at);
    last = frame;
  }
  return frames;
}

bool lies_on(const Ruler& ruler, const Box& box) {
  const Spot off = (ruler.from + ruler.to) * 0.5 - centre_of(box);
  return std::abs(off.x) <= box.width && std::abs(off.y) <= box.height / 2 &&
         length(ruler.to - ruler.from) <= 2 * std::max(box.width, box.height);
}

/// Each step is seen against the background of its own frame, so no pan is too wide for it. What the target does
/// towards the camera is not seen.
void carry_ruler(const Subject& subject, const Subject::View& beside_ruler, Readings& readings) {
  const Coordinates& coordinates = subject.coordinates;
  const double axis_deg = subject.document.measuring.axis_deg;
  // The scale is the ruler's own on its frame, however the box flickers there.
  const double height = subject.height_in(beside_ruler) / beside_ruler.row->box().height *
                        subject.mean_height_px(subject.document.measuring.ruler->frame);
  const auto in_scene = [&](Spot step, double pixel) { return turned(Spot{step.x, -step.y} * pixel, -axis_deg); };
  std::optional<Subject::View> before;
  Spot place, at_ruler;
  for (std::size_t i = 0; i < subject.ticks.size(); ++i) {
    const std::optional<Subject::View> view = subject.view_on(subject.ticks[i].frame);
    if (!view) continue;
    const double pixel = height / subject.mean_height_px(subject.ticks[i].frame);
    if (before)
      place = place + in_scene(coordinates.step_between(before->pixel, before->pose, view->pixel, view->pose), pixel);
    if (view->row == beside_ruler.row) at_ruler = place;
    readings.places[i] = place;
    readings.pointers[i] = in_scene(turned({1, 0}, view->row->angle()), pixel);
    before = view;
  }
  const Spot shift = coordinates.to_scene(beside_ruler.pixel, beside_ruler.pose).value_or(Spot{}) - at_ruler;
  for (std::optional<Spot>& one : readings.places) {
    if (one) one = *one + shift;
  }
  readings.carries_ruler = true;
  readings.beyond_horizon = false;
}

/// An uncertain box is off its target about half of the time, and one bad place spoils the derivatives all round it.
void settle_doubts(const Subject& subject, Readings& readings) {
  constexpr std::size_t longest_left_out = 5;
  const std::span<const Tick> ticks = subject.ticks;
  const auto is_in = [&](std::size_t tick, TrackState state) {
    return readings.places[tick] && subject.target.rows.find(ticks[tick].frame)->state == state;
  };
  const auto follows = [&](std::size_t tick) { return tick > 0 && ticks[tick - 1].frame + 1 == ticks[tick].frame; };
  for (std::size_t first = 0, end = 1; first < ticks.size(); first = end++) {
    if (!is_in(first, TrackState::uncertain)) continue;
    while (end < ticks.size() && follows(end) && is_in(end, TrackState::uncertain)) ++end;
    const bool was_sure = follows(first) && is_in(first - 1, TrackState::tracking);
    const bool resumes = end < ticks.size() && follows(end) && is_in(end, TrackState::tracking);
    const bool left_out = end - first <= longest_left_out && (was_sure || resumes);
    for (std::size_t i = first; i < end; ++i) {
      (left_out ? readings.left_out : readings.uncertain).add(ticks[i].frame);
      readings.bridged[i] = left_out && was_sure && resumes;
      if (left_out && !readings.bridged[i]) readings.places[i].reset();
    }
  }
}

}  // namespace

double Readings::usual_pixel() const {
  std::vector<double> sizes;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (places[i]) sizes.push_back(length(pointers[i]));
  }
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  std::ranges::nth_element(sizes, middle);
  return sizes.empty() ? 1 : *middle;
}

Readings readings_of(const project::Target& target, std::span<const Tick> ticks, const project::Document& document,
                     const Coordinates& coordinates) {
  const Subject subject{target, ticks, document, coordinates};
  Readings readings{Trace(ticks.size()), std::vector<Spot>(ticks.size()), std::vector<bool>(ticks.size())};
  for (std::size_t i = 0; i < ticks.size(); ++i) {
    const std::optional<Subject::View> view = subject.view_on(ticks[i].frame);
    if (!view) continue;
    const std::optional<Spot> place = coordinates.to_scene(view->pixel, view->pose);
    const std::optional<Spot> beside =
        coordinates.to_scene(view->pixel + coordinates.pointer_at(view->row->angle()), view->pose);
    readings.beyond_horizon |= !place || !beside;
    if (!place || !beside) continue;
    readings.places[i] = place;
    readings.pointers[i] = *beside - *place;
  }
  const std::optional<Ruler>& ruler = document.measuring.ruler;
  if (ruler) readings.off_ruler = frames_off_ruler(subject, *ruler);
  const std::optional<Subject::View> beside_ruler = ruler ? subject.view_on(ruler->frame) : std::nullopt;
  if (document.measuring.moving_camera && !readings.off_ruler.empty() && beside_ruler &&
      lies_on(*ruler, beside_ruler->row->box())) {
    carry_ruler(subject, *beside_ruler, readings);
  }
  settle_doubts(subject, readings);
  cut_at_jumps(target, ticks, readings);
  return readings;
}

}  // namespace saccade::measure
