#include "measure/measurements.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <numbers>
#include <utility>

#include "measure/camera/misgivings.hpp"
#include "measure/impacts.hpp"
#include "measure/readings.hpp"
#include "measure/smoother.hpp"

namespace saccade::measure {
namespace {

/// No track is taken to be better than this, in pixels. Errors that change slowly would else pass for motion.
constexpr double least_noise_px = 0.25;

double degrees_between(Spot from, Spot to) {
  return std::atan2(cross(from, to), dot(from, to)) * 180 / std::numbers::pi;
}

/// The longest step between two rows that is still no gap. Boxes are often given on every few frames only.
double longest_step_s(const Series& series) {
  constexpr double always_joined_s = 0.35, usual_steps = 2.5;
  std::vector<double> steps;
  for (std::size_t i = 1; i < series.samples.size(); ++i)
    steps.push_back(series.samples[i][Quantity::time] - series.samples[i - 1][Quantity::time]);
  if (steps.empty()) return 0;
  std::ranges::sort(steps);
  return std::max(always_joined_s, usual_steps * steps[(steps.size() - 1) / 2]);
}

/// Returns the spans without rows that are too long to be measured across.
FrameRanges join_samples(Series& series, const project::Document& document, const std::set<int>& jumps) {
  const auto anchor_at = [&](int frame) {
    return document.measuring.moving_camera ? document.camera.find(frame)->anchor : 0;
  };
  const project::Target& target = document.targets.at(series.id);
  const double longest_s = longest_step_s(series);
  FrameRanges gaps;
  for (std::size_t i = 1; i < series.samples.size(); ++i) {
    const Sample& before = series.samples[i - 1];
    Sample& sample = series.samples[i];
    if (!before.has(Quantity::x) || !sample.has(Quantity::x) || anchor_at(before.frame) != anchor_at(sample.frame))
      continue;
    if (jumps.contains(sample.frame)) continue;
    const auto mark = target.keyframes.upper_bound(before.frame);
    if (mark != target.keyframes.end() && mark->first < sample.frame) continue;  // It was called absent.
    sample.joins = sample.frame == before.frame + 1 || sample[Quantity::time] - before[Quantity::time] <= longest_s;
    if (!sample.joins) gaps.add(before.frame + 1, sample.frame - 1);
  }
  return gaps;
}

/// With the places as they were seen, and no derivatives.
Series raw_series(TargetId id, const project::Document& document, std::span<const Tick> ticks, const Readings& readings,
                  std::vector<std::string>& warnings) {
  const project::Target& target = document.targets.at(id);
  Series series{id, target.name, project::label_of(id, target)};
  series.samples.reserve(std::min<std::size_t>(target.rows.size(), ticks.size()));
  std::optional<Spot> pointer;
  double angle = 0, row_angle = 0;
  for (std::size_t i = 0; i < ticks.size(); ++i) {
    const auto [frame, time_s, repeats] = ticks[i];
    const Observation* row = target.rows.find(frame);
    if (!row) continue;
    Sample& sample = series.samples.emplace_back(Sample{frame, repeats});
    sample.values.fill(NAN);
    sample[Quantity::time] = time_s;
    sample[Quantity::confidence] = row->confidence;
    if (!readings.places[i]) continue;
    sample[Quantity::x] = readings.places[i]->x;
    sample[Quantity::y] = readings.places[i]->y;
    sample.bridged = readings.bridged[i];
    if (readings.carries_ruler) sample.own_scale = length(readings.pointers[i]);
    if (!row->turn().is_seen) continue;
    // The pointers have the camera and the perspective taken out, and the rows count the whole turns.
    const double step = std::exchange(row_angle, row->angle()) - row->angle();
    if (pointer) angle += step + std::remainder(degrees_between(*pointer, readings.pointers[i]) - step, 360);
    pointer = readings.pointers[i];
    sample[Quantity::angle] = angle;
  }
  if (const FrameRanges gaps = join_samples(series, document, readings.jumps); !gaps.empty()) {
    warnings.push_back(
        fmt::format("{} has no boxes on frames {}, so its distance leaves those gaps out", series.label, gaps.text()));
  }
  for (Sample& sample : series.samples) {
    sample.bridged &= sample.joins;
    if (!sample.bridged && !sample.repeats) sample.seen = sample.place();
  }
  return series;
}

std::vector<Stretch> stretches_of(const Series& series) {
  std::vector<Stretch> stretches;
  for (const Sample& sample : series.samples) {
    if (!sample.has(Quantity::x)) continue;
    if (!sample.joins) stretches.emplace_back();
    const bool is_new = !(sample.repeats || sample.bridged) || !sample.joins;
    stretches.back().push_back({sample[Quantity::time], is_new ? std::optional(sample.place()) : std::nullopt});
  }
  return stretches;
}

std::vector<Stretch> flights_of(const Series& series, double least_noise) {
  std::vector<Stretch> flights;
  for (const Stretch& stretch : stretches_of(series))
    std::ranges::move(cut_at_impacts(stretch, least_noise), std::back_inserter(flights));
  return flights;
}

/// `stretches` hold the series' places in order.
Series with_motion(Series series, std::span<const Stretch> stretches, double smoothing_s) {
  series.smoothing_s = smoothing_s;
  auto sample = series.samples.begin();
  double covered = 0;
  for (const Stretch& stretch : stretches) {
    while (!sample->has(Quantity::x)) ++sample;
    for (const auto& [place, velocity, acceleration] : smoothed(stretch, smoothing_s)) {
      if (sample->joins) covered += length(place - std::prev(sample)->place());
      using enum Quantity;
      Sample& filled = *sample++;
      filled[x] = place.x, filled[y] = place.y;
      filled[vx] = velocity.x, filled[vy] = velocity.y, filled[speed] = length(velocity);
      filled[ax] = acceleration.x, filled[ay] = acceleration.y;
      filled[distance] = covered;
    }
  }
  return series;
}

void warn_of_depth(const Readings& readings, const std::string& label, std::vector<std::string>& warnings) {
  if (readings.beyond_horizon)
    warnings.push_back(label +
                       " goes beyond the horizon, where it has no place; on a floor, measure the feet (--at-foot)");
  if (readings.carries_ruler) {
    warnings.push_back(label +
                       " does not keep its distance, so the ruler goes along with it: the scale is only as good "
                       "as its box, and motion towards the camera is not seen. A plane is exact");
  } else if (!readings.off_ruler.empty()) {
    warnings.push_back(
        fmt::format("{} looks much nearer or further than the ruler on frames {}; if it is, the figures "
                    "there are off by as much, and need a plane",
                    label, readings.off_ruler.text()));
  }
}

void tell_doubts(const Readings& readings, const std::string& label, Measurements& result) {
  if (!readings.left_out.empty()) {
    result.notes.push_back(fmt::format("{}: uncertain frames are left out: {}", label, readings.left_out.text()));
  }
  if (!readings.jumps.empty()) {
    FrameRanges frames;
    for (const int frame : readings.jumps) frames.add(frame);
    result.notes.push_back(
        fmt::format("{}: jumps of a doubtful box are not taken as motion: {}", label, frames.text()));
  }
  if (!readings.uncertain.empty()) {
    result.warnings.push_back(
        fmt::format("{} is uncertain on frames {}; check its track there", label, readings.uncertain.text()));
  }
}

/// Empty if one of its targets has been deleted.
std::optional<Series> series_of(const Relation& relation, std::span<const Series> targets) {
  std::vector<const Series*> members;
  std::vector<std::string> labels;
  for (const TargetId id : relation.targets) {
    const auto found = std::ranges::find(targets, id, &Series::id);
    if (found == targets.end()) return std::nullopt;
    members.push_back(&*found);
    labels.push_back(found->name.empty() ? std::to_string(id) : found->name);
  }
  Series series = *members[1];
  series.relation = relation;
  series.label = fmt::to_string(fmt::join(labels, "-"));
  for (Sample& sample : series.samples) {
    const Sample *first = members.front()->at(sample.frame), *last = members.back()->at(sample.frame);
    if (!first || !last) continue;
    sample.bridged |= first->bridged || last->bridged;
    const std::array places{first->place(), sample.place(), last->place()};
    sample[relation.quantity()] = relation_of(std::span(places).first(members.size()));
  }
  return series;
}

void add_relations(std::vector<Series>& series, const Measuring& measuring) {
  const std::size_t targets = series.size();
  for (const Relation& relation : measuring.relations) {
    if (auto related = series_of(relation, std::span(series).first(targets))) series.push_back(std::move(*related));
  }
}

/// `plain` is not smoothed, since the errors of a fit to smoothed values would come out too small.
void add_fits(Measurements& result, std::span<const Series> plain, const Measuring& measuring) {
  for (std::size_t request = 0; request < measuring.fits.size(); ++request) {
    const auto& [target, quantity, model, first, last] = measuring.fits[request];
    for (std::size_t index = 0; index < plain.size(); ++index) {
      const Series& series = plain[index];
      if (!series.tells(quantity) || target.value_or(series.id) != series.id) continue;
      std::vector<Spot> points;
      std::vector<int> frames;
      for (const Sample& sample : series.samples) {
        if (sample.frame < first || sample.frame > last.value_or(sample.frame)) continue;
        if (sample.repeats || sample.bridged || !sample.has(quantity)) continue;
        points.push_back({sample[Quantity::time], sample[quantity]});
        frames.push_back(sample.frame);
      }
      if (std::optional<Curve> curve = fitted(model, points)) {
        result.fits.push_back({request, index, quantity, frames.front(), frames.back(), static_cast<int>(frames.size()),
                               std::move(*curve)});
      } else {
        result.warnings.push_back(fmt::format("{}: cannot fit a {} to {}; frames with a value in the span: {}",
                                              series.label, fit_model_names.at(static_cast<std::size_t>(model)),
                                              name_of(quantity), points.size()));
      }
    }
  }
}

std::vector<Tick> ticks_of(const project::Document& document) {
  std::map<int, double> times;
  for (const auto& [id, target] : document.targets) {
    target.rows.for_each(document.range.first, document.range.last,
                         [&](int frame, const Observation& row) { times.try_emplace(frame, row.time_s); });
  }
  std::vector<Tick> ticks;
  ticks.reserve(times.size());
  for (const auto& [frame, time_s] : times) ticks.push_back({frame, time_s});
  return ticks;
}

}  // namespace

const Sample* Series::at(int frame) const {
  const auto found = std::ranges::lower_bound(samples, frame, {}, &Sample::frame);
  return found != samples.end() && found->frame == frame ? &*found : nullptr;
}

double relation_of(std::span<const Spot> places) {
  const Spot arm = places[0] - places[1];
  return places.size() == 2 ? length(arm) : std::abs(degrees_between(arm, places[2] - places[1]));
}

int frames_with(const Series& series, Quantity quantity) {
  return static_cast<int>(std::ranges::count_if(
      series.samples, [&](const Sample& sample) { return sample.has(quantity) && !sample.bridged; }));
}

Totals totals_of(const Series& series) {
  Totals totals{frames_with(series, Quantity::speed)};  // A place that stands alone has no speed.
  double seen_s = 0, before_s = 0;
  for (const Sample& sample : series.samples) {
    if (sample.joins) seen_s += sample[Quantity::time] - before_s;
    before_s = sample[Quantity::time];
    if (!sample.has(Quantity::speed)) continue;
    totals.distance = std::fmax(totals.distance, sample[Quantity::distance]);
    totals.top_speed = std::fmax(totals.top_speed, sample[Quantity::speed]);
  }
  if (seen_s > 0) totals.mean_speed = totals.distance / seen_s;
  return totals;
}

Measurements measure(const project::Document& document, const project::SourceLink& source) {
  const Measuring& measuring = document.measuring;
  Measurements result{Coordinates(document, source), measuring.unit()};
  std::vector<Tick> ticks = ticks_of(document);
  std::vector<Readings> readings;
  std::vector<Trace> traces;
  for (const auto& [id, target] : document.targets) {
    const Readings& seen = readings.emplace_back(readings_of(target, ticks, document, result.coordinates));
    const double pixel = seen.usual_pixel();
    Trace& trace = traces.emplace_back(ticks.size());
    for (std::size_t i = 0; i < ticks.size(); ++i) {
      if (seen.places[i] && !seen.bridged[i]) trace[i] = *seen.places[i] * (1 / pixel);
    }
  }
  if (!measuring.keep_repeats) mark_repeats(ticks, document.camera, traces);

  std::optional<double> capture_fps = measuring.capture_fps;
  if (!capture_fps && source.capture_fps > 0) {
    capture_fps = source.capture_fps;
    result.notes.push_back(fmt::format(
        "the video says that it was filmed at {:g} frames a second, so times are taken from that", source.capture_fps));
  }
  find_real_times(ticks, traces, capture_fps);
  if (const auto repeats = std::ranges::count(ticks, true, &Tick::repeats); repeats > 0) {
    result.notes.push_back(
        fmt::format("frames that repeat the one before are measured across: {} of {}", repeats, ticks.size()));
  }
  if (!ticks.empty()) result.warnings = misgivings(document, ticks);

  std::vector<Series> plain;
  for (auto seen = readings.begin(); const auto& [id, target] : document.targets) {
    Series series = raw_series(id, document, ticks, *seen, result.warnings);
    warn_of_depth(*seen, series.label, result.warnings);
    tell_doubts(*seen, series.label, result);
    const double least_noise = least_noise_px * seen->usual_pixel();
    const std::vector<Stretch> flights = flights_of(series, least_noise);
    const double smoothing_s =
        measuring.smoothing_s ? *measuring.smoothing_s : likeliest_smoothing(flights, least_noise);
    if (!measuring.fits.empty()) plain.push_back(with_motion(series, flights, 0));
    result.series.push_back(with_motion(std::move(series), flights, smoothing_s));
    ++seen;
  }
  add_relations(result.series, measuring);
  add_relations(plain, measuring);
  add_fits(result, plain, measuring);
  return result;
}

}  // namespace saccade::measure
