#include "document/review.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/regions.hpp"
#include "document/cover.hpp"
#include "document/measuring.hpp"

namespace saccade {
namespace {

/// A track goes wrong before it says so, and takes a moment to settle again.
constexpr std::int64_t frames_before = 1;
constexpr std::int64_t frames_after = 1;
/// The detections on both sides of a shorter doubt hold a found target's cover in place.
constexpr std::int64_t least_found_frames = 15;
/// Uncovered detections that are no further apart are one span.
constexpr std::int64_t uncovered_gap_frames = 15;
/// A box shows if more of it than this is uncovered.
constexpr float most_shown = 0.25F;
/// From this, a detection that lies mostly inside a target's box is of that target, whose box may be its whole head.
constexpr float same_thing_overlap = 0.25F;

std::int64_t length_of(const ReviewSpan& span) { return span.last - span.first + 1; }

bool shows(const Box& box, std::span<const Box> covers, const Box& picture) {
  const Box part = part_within(box, picture);
  return area_outside(covers, part) > most_shown * area_of(part);
}

Doubt doubt_of(const Observation& track) {
  if (track.state == TrackState::lost) return Doubt::lost;
  if (track.state == TrackState::uncertain) return Doubt::uncertain;
  return is_disputed(track.box(), track.second) ? Doubt::disputed : Doubt::none;
}

void extend(std::vector<ReviewSpan>& runs, TargetId id, std::int64_t last, Doubt reason) {
  const std::int64_t first = runs.empty() ? 0 : runs.back().last + 1;
  if (last < first) return;
  if (runs.empty() || runs.back().reason != reason) runs.push_back({id, first, last, reason});
  runs.back().last = last;
}

/// Widens the doubtful runs into the sure ones beside them, and joins those that meet.
std::vector<ReviewSpan> spans_of(std::span<const ReviewSpan> runs) {
  std::vector<ReviewSpan> spans;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    ReviewSpan span = runs[i];
    if (span.reason == Doubt::none) continue;
    const bool missing = span.reason == Doubt::missing;
    if (!missing && i > 0 && runs[i - 1].reason == Doubt::none) {
      span.first = std::max(span.first - frames_before, runs[i - 1].first);
    }
    if (!missing && i + 1 < runs.size() && runs[i + 1].reason == Doubt::none) {
      span.last = std::min(span.last + frames_after, runs[i + 1].last);
    }
    if (missing || spans.empty() || spans.back().reason == Doubt::missing || spans.back().last + 1 < span.first) {
      spans.push_back(span);
    }
    spans.back().last = span.last;
    spans.back().reason = std::max(spans.back().reason, span.reason);
  }
  return spans;
}

}  // namespace

bool ReviewLog::Return::is_still(const Observation& track) {
  constexpr int long_loss_frames = 30;
  constexpr double moved_sides = 0.5;
  lost_for_ += track.state == TrackState::lost ? 1 : 0;
  if (track.state != TrackState::tracking) return false;
  const Box& box = track.box();
  const bool is_elsewhere = last_sure_ && shared_area(box, *last_sure_) == 0;
  last_sure_ = box;
  if (std::exchange(lost_for_, 0) >= (is_elsewhere ? 1 : long_loss_frames)) found_at_ = box;
  if (found_at_ && length(centre_of(box) - centre_of(*found_at_)) > moved_sides * std::max(box.width, box.height)) {
    found_at_.reset();
  }
  return found_at_.has_value();
}

void ReviewLog::add(int frame, std::span<const Observation> tracks, std::span<const Detection> detections) {
  const std::int64_t now = std::ssize(frames_);
  frames_.push_back(frame);
  std::vector<Box> sure_covers;
  for (const Observation& track : tracks) {
    const bool is_sure = track.state == TrackState::tracking;
    if (is_sure)
      sure_.try_emplace(track.id, SurePlace::of(track, track.time_s)).first->second.follow(track, track.time_s);
    if (is_sure && styling_.hides(track.id))
      sure_covers.push_back(with_margin(track.box(), styling_.effect_of(track.id).margin));
  }
  for (const Observation& track : tracks) {
    if (!takes(track.id)) continue;
    History& history = histories_[track.id];
    history.is_found = track.is_found;
    if (!track.is_found) history.visit.add(now, track);
    Doubt doubt = std::max(doubt_of(track), history.comeback.is_still(track) ? Doubt::still : Doubt::none);
    // In a crowd a target is mostly in doubt because it is behind another, whose cover then hides both.
    if (track.is_found && doubt != Doubt::none && !shows(track.box(), sure_covers, picture_)) doubt = Doubt::none;
    extend(history.runs, track.id, now - 1, Doubt::missing);
    extend(history.runs, track.id, now, doubt);
  }
  if (styling_.hides_new_targets() && !detections.empty()) look_for_uncovered(tracks, detections);
}

void ReviewLog::look_for_uncovered(std::span<const Observation> tracks, std::span<const Detection> detections) {
  const std::int64_t now = std::ssize(frames_) - 1;
  const std::vector<Box> covers = covers_on(tracks, sure_, styling_, picture_);
  for (const Detection& detection : detections) {
    const auto is_left_visible = [&](const Observation& track) {
      return !styling_.hides(track.id) && overlap_of(track.box(), detection.box) >= same_thing_overlap &&
             2 * shared_area(track.box(), detection.box) > area_of(detection.box);
    };
    if (!shows(detection.box, covers, picture_) || std::ranges::any_of(tracks, is_left_visible)) continue;
    if (uncovered_.empty() || uncovered_.back().last + uncovered_gap_frames < now)
      uncovered_.push_back({project::no_target, now, now, Doubt::uncovered});
    uncovered_.back().last = now;
    uncovered_.back().uncovered_boxes.emplace(frames_.back(), detection.box);
  }
}

/// Its runs to the last frame, without the doubt of the time before it came and after it left. Frames that nobody has
/// tracked stay, since nothing is known of them.
std::vector<ReviewSpan> ReviewLog::runs_in_view(const History& history, TargetId id,
                                                const project::Target* target) const {
  const std::int64_t count = std::ssize(frames_);
  std::vector<ReviewSpan> all = history.runs;
  extend(all, id, count - 1, Doubt::missing);
  const std::optional<std::int64_t> came = history.visit.arrival(picture_), left = history.visit.departure(picture_);
  const auto is_absent = [&](std::int64_t frame) { return target && target->absent_at(frames_[frame]); };
  std::vector<ReviewSpan> runs;
  for (const auto& [owner, first, last, reason, boxes] : all) {
    const bool is_before = came && last < *came, is_after = left && first > *left;
    if (reason == Doubt::lost && is_before)
      extend(runs, id, std::min(*came - Visit::crossing_frames - 1, last), Doubt::none);
    if (reason == Doubt::lost && is_after) extend(runs, id, std::min(*left + Visit::crossing_frames, last), reason);
    const bool is_away = reason == Doubt::lost ? is_after
                                               : reason == Doubt::missing && (is_before || is_after) &&
                                                     is_absent(first) && is_absent(last);
    extend(runs, id, last, is_away ? Doubt::none : reason);
  }
  return runs;
}

std::vector<ReviewSpan> ReviewLog::spans(std::span<const TargetId> expected, const project::Document& document) const {
  std::vector<ReviewSpan> all = uncovered_;
  const auto list = [&](TargetId id, const History& history) {
    const bool may_be_missing = history.is_found || (styling_.is_at_stake(id) && !styling_.hides(id));
    const bool has_detections = history.is_found && styling_.hides(id);
    for (const ReviewSpan& span : spans_of(runs_in_view(history, id, document.find(id)))) {
      if (span.reason == Doubt::missing ? !may_be_missing : !has_detections || length_of(span) >= least_found_frames)
        all.push_back(span);
    }
  };
  for (const auto& [id, history] : histories_) list(id, history);
  for (const TargetId id : expected) {
    const project::Target* target = document.find(id);
    if (takes(id) && !histories_.contains(id) && !(target && target->is_found)) list(id, {});
  }
  std::ranges::stable_sort(all, std::greater(), [](const ReviewSpan& span) {
    return std::tuple(span.reason, length_of(span), -span.first);
  });
  return all;
}

}  // namespace saccade
