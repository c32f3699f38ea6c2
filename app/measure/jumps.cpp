#include "measure/jumps.hpp"

#include <algorithm>
#include <optional>
#include <vector>

namespace saccade::measure {
namespace {

constexpr int settling_frames = 3;     ///< A box that is sure again may take so long to get back onto its target.
constexpr std::size_t witnesses = 10;  ///< The sure steps on each side that say how fast the target goes.
constexpr std::size_t least_own_steps = 6;
constexpr double most_over_pace = 1.5;
constexpr double slack_px = 3;

/// From one believed place to the next, by tick.
struct Stride {
  std::size_t from, to;
  int frames;
  double length;
  bool is_doubtful;

  [[nodiscard]] double pace() const { return length / frames; }
};

std::vector<Stride> strides_of(const project::Target& target, std::span<const Tick> ticks, const Readings& readings) {
  std::vector<Stride> strides;
  std::optional<std::size_t> from;
  int doubtful_until = -1;
  for (std::size_t to = 0; to < ticks.size(); ++to) {
    const int frame = ticks[to].frame;
    const Observation* row = target.rows.find(frame);
    if (row && row->state != TrackState::tracking) doubtful_until = frame + settling_frames;
    if (!row || readings.bridged[to]) continue;
    if (from && readings.places[to]) {
      strides.push_back({*from, to, frame - ticks[*from].frame, length(*readings.places[to] - *readings.places[*from]),
                         frame <= doubtful_until});
    }
    from = readings.places[to] ? std::optional(to) : std::nullopt;
  }
  return strides;
}

/// The most that the target does in a frame round the doubtful strides from `first` to before `end`. Empty if nothing
/// tells.
std::optional<double> pace_round(std::span<const Stride> strides, std::size_t first, std::size_t end) {
  std::optional<double> pace;
  for (std::size_t i = first - std::min(first, witnesses); i < std::min(end + witnesses, strides.size()); ++i) {
    if (!strides[i].is_doubtful) pace = std::max(pace.value_or(0), strides[i].pace());
  }
  if (end - first < least_own_steps) return pace;
  // The doubt may come of the speed itself, which then lasts.
  std::vector<double> own(end - first);
  std::ranges::transform(strides.subspan(first, end - first), own.begin(), &Stride::pace);
  std::ranges::sort(own);
  return std::max(pace.value_or(0), 2 * own[own.size() / 2]);
}

}  // namespace

void cut_at_jumps(const project::Target& target, std::span<const Tick> ticks, Readings& readings) {
  const std::vector<Stride> strides = strides_of(target, ticks, readings);
  for (std::size_t first = 0, end = 1; first < strides.size(); first = end++) {
    if (!strides[first].is_doubtful) continue;
    while (end < strides.size() && strides[end].is_doubtful) ++end;
    const std::optional<double> pace = pace_round(strides, first, end);
    if (!pace) continue;
    for (const Stride& stride : std::span(strides).subspan(first, end - first)) {
      const double slack = slack_px * length(readings.pointers[stride.to]);
      if (stride.length <= most_over_pace * *pace * stride.frames + slack) continue;
      readings.jumps.insert(ticks[stride.to].frame);
      for (std::size_t between = stride.from + 1; between < stride.to; ++between) {
        readings.places[between].reset();
        readings.bridged[between] = false;
      }
    }
  }
}

}  // namespace saccade::measure
