#include "document/document.hpp"

namespace saccade::project {
namespace {

/// Of the keyframe that a row comes from: the one before it, unless it was tracked backwards.
float keyframe_side(const Target& target, int frame) {
  auto keyframe = target.keyframes.upper_bound(frame);
  if (keyframe != target.keyframes.begin() && std::prev(keyframe)->second == Keyframe::box) --keyframe;
  const Observation* row = keyframe == target.keyframes.end() ? nullptr : target.rows.find(keyframe->first);
  return row ? std::max(row->box().width, row->box().height) : 0;
}

}  // namespace

Observation Target::observation_at(int frame) const {
  Observation row = *rows.find(frame);
  row.name = name;
  row.keyframe_side = is_found ? 0 : keyframe_side(*this, frame);  // Detections keep the size true.
  row.is_found = is_found;
  return row;
}

TargetKind Target::kind() const {
  const std::optional<int> first = rows.first_from(0);
  return first ? rows.find(*first)->geometry.kind() : TargetKind::box;
}

bool Target::has_box() const {
  return std::ranges::any_of(keyframes, [](const auto& entry) { return entry.second == Keyframe::box; });
}

bool Target::absent_at(int frame) const {
  const auto next = keyframes.upper_bound(frame);
  if (next == keyframes.begin()) return false;
  const auto [mark, kind] = *std::prev(next);
  return kind == Keyframe::absent && rows.last_until(frame) < mark;
}

int Target::stretch_end(int frame) const {
  const auto next = keyframes.upper_bound(frame);
  return next == keyframes.end() ? last_frame : next->first - 1;
}

bool Target::has_keyframe_beyond(int frame, int direction) const {
  return !keyframes.empty() && (direction < 0 ? keyframes.begin()->first < frame : keyframes.rbegin()->first > frame);
}

std::optional<int> Target::keyframe_behind(int frame, int direction) const {
  std::optional<int> earlier, later;
  for (const auto& [at, kind] : keyframes) {
    if (kind != Keyframe::box) continue;
    if (at <= frame) earlier = at;
    if (at >= frame && !later) later = at;
  }
  // Rows in an absence were tracked backwards, from the keyframe that ends it.
  const bool is_reached = earlier && stretch_end(*earlier) >= frame;
  return later && (direction < 0 || !is_reached) ? later : earlier;
}

bool Target::can_step(int from, int to) const {
  return to >= 0 && rows.find(from) && !keyframes.contains(to) && (to < from || !absent_at(to));
}

std::optional<int> Target::last_seen(int frame, int direction) const {
  for (; const Observation* row = rows.find(frame); frame -= direction) {
    if (row->state == TrackState::tracking) return frame;
  }
  return std::nullopt;
}

bool Document::is_sparse() const {
  const auto is_box = [](const auto& entry) { return !entry.second.is_surface(); };
  return fovea && segmentation::is_sparse(schedule, static_cast<int>(std::ranges::count_if(targets, is_box)));
}

bool Document::is_full() const {
  return std::ssize(targets) >= max_targets &&
         std::ranges::count_if(targets, [](const auto& entry) { return !entry.second.is_found; }) >= max_targets;
}

std::vector<TargetId> Document::ids() const {
  std::vector<TargetId> all;
  all.reserve(targets.size());
  for (const auto& [id, target] : targets) all.push_back(id);
  return all;
}

const Target* Document::find(std::optional<TargetId> id) const {
  const auto found = id ? targets.find(*id) : targets.end();
  return found == targets.end() ? nullptr : &found->second;
}

const Observation* Document::row(std::optional<TargetId> id, int frame) const {
  const Target* target = find(id);
  return target ? target->rows.find(frame) : nullptr;
}

void Document::keep_detections(int frame, std::span<const Detection> reported, std::optional<float> min_score) {
  constexpr float likely_score = 0.5F;
  const std::span<const Detection> earlier = detections_at(frame);
  std::vector<Detection> kept(earlier.begin(), earlier.end());
  std::ranges::copy_if(reported, std::back_inserter(kept), [&](const Detection& detection) {
    return detection.score >= min_score.value_or(likely_score) && std::ranges::count(earlier, detection) == 0;
  });
  if (kept.size() > earlier.size()) detections.set(frame, kept);
}

std::span<const Detection> Document::detections_at(int frame) const {
  const std::vector<Detection>* listed = detections.find(frame);
  return listed ? std::span(*listed) : std::span<const Detection>();
}

std::vector<Observation> Document::observations_at(int frame) const {
  std::vector<Observation> tracks;
  tracks.reserve(targets.size());
  for (const auto& [id, target] : targets) {
    if (target.rows.find(frame) != nullptr) tracks.push_back(target.observation_at(frame));
  }
  return tracks;
}

SurePlaces Document::sure_places(int frame) const {
  SurePlaces places;
  for (const auto& [id, target] : targets) {
    const auto is_doubtful = [&rows = target.rows](int at) { return rows.find(at)->state != TrackState::tracking; };
    std::optional<int> at = target.rows.last_until(frame);
    while (at && is_doubtful(*at)) at = target.rows.last_until(*at - 1);
    if (!at) at = target.rows.first_from(frame);
    while (at && is_doubtful(*at)) at = target.rows.first_from(*at + 1);
    if (!at) continue;
    const Observation& sure = *target.rows.find(*at);
    const Observation* shared = &sure;
    for (; at && is_one_sided(*shared); at = target.rows.last_until(*at - 1)) {
      if (!is_doubtful(*at)) shared = target.rows.find(*at);
    }
    places[id] = SurePlace::of(*shared, shared->time_s);
    places[id].follow(sure, sure.time_s);
  }
  return places;
}

std::optional<int> Document::first_row_from(int frame) const {
  std::optional<int> first;
  for (const auto& [id, target] : targets) {
    const std::optional<int> found = target.rows.first_from(frame);
    if (found && (!first || *found < *first)) first = found;
  }
  return first;
}

std::optional<std::pair<int, TargetId>> Document::next_doubt(int frame, int direction) const {
  std::optional<std::pair<int, TargetId>> nearest;
  for (const auto& [id, target] : targets) {
    int previous_doubt = -2;
    target.rows.for_each(range.first, range.last, [&, target_id = id](int at, const Observation& row) {
      if (row.state == TrackState::tracking) return;
      const bool begins = std::exchange(previous_doubt, at) != at - 1;
      const int distance = (at - frame) * direction;
      if (begins && distance > 0 && (!nearest || distance < (nearest->first - frame) * direction)) {
        nearest = {at, target_id};
      }
    });
  }
  return nearest;
}

std::vector<TargetId> found_as(const Document& document, std::span<const std::string> classes) {
  std::vector<TargetId> ids;
  for (const auto& [id, target] : document.targets) {
    if (target.is_found && std::ranges::count(classes, target.name) > 0) ids.push_back(id);
  }
  return ids;
}

std::string label_of(TargetId id, const Target& target) {
  const bool is_named_by_class = target.is_found && !target.name.empty();
  return saccade::label_of(id, is_named_by_class ? target.name + " " + std::to_string(id) : target.name);
}

}  // namespace saccade::project
