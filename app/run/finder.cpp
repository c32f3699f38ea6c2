#include "run/finder.hpp"

#include <algorithm>

#include "core/regions.hpp"
#include "library/finding/parameters.hpp"

namespace saccade::project {
namespace {

/// Each stretch of a found target's rows starts on a keyframe, and is followed by an absence.
void add_found_row(Target& target, int frame, Observation row) {
  row.name.clear();
  row.is_found = false;
  target.keyframes.erase(frame);
  row.origin = Origin::tracked;
  if (target.rows.find(frame - 1) == nullptr) {
    target.keyframes[frame] = Keyframe::box;
    row.origin = Origin::imported;
  }
  target.rows.set(frame, row);
}

}  // namespace

Finder::Finder(const Settings& settings, Detect terms, int first, FrameStore& frames)
    : settings_(settings), terms_(std::move(terms)), first_(first), reach_(reach_in(frames.source().info())) {
  frames.keep_behind(reach_);
}

int Finder::reach_in(const SourceInfo& source) {
  // The frames wait in memory, and a pipe's outputs wait with them.
  constexpr int budget_pixels = 200'000'000, least = 24, most_of_file = 120, most_of_pipe = 48;
  if (source.live) return 0;
  return std::clamp(budget_pixels / (source.width * source.height), least,
                    source.seekable ? most_of_file : most_of_pipe);
}

void Finder::store(const Pipeline& pipeline, const Frame& frame, FrameStore& frames, Document& document) {
  const int now = number_of(frame);
  times_.push_front(frame.time_s);
  if (std::ssize(times_) > longest_hindsight) times_.pop_back();
  revise(pipeline.hindsight().revisions, now, document);
  for (const Observation& row : pipeline.observations()) {
    last_rows_[row.id] = now;
    if (!row.is_found) continue;
    if (row.id > max_target_id) throw InputError("the limit is " + std::to_string(max_target_id) + " targets");
    Target& target = document.targets[row.id];
    if (!std::exchange(target.is_found, true)) target.name = row.name;
    add_found_row(target, now, row);
  }
  for (const auto& [id, frames_ago, unseen] : pipeline.hindsight().endings) {
    // A cover lasts at least until the detector has looked again.
    const int gone = std::clamp(terms_.is_eager ? now - unseen + terms_.every : 0, now - frames_ago + 1, now);
    Target& target = document.targets.at(id);
    target.rows.erase(gone, now);
    target.keyframes[gone] = Keyframe::absent;
  }
  std::erase_if(last_rows_, [&](const auto& entry) { return entry.second < now - reach_; });
  extend_back(pipeline.hindsight().arrivals, now, frames, document);
}

void Finder::revise(std::span<const segmentation::Revision> revisions, int now, Document& document) const {
  for (const auto& [frames_ago, track] : revisions) {
    if (frames_ago >= std::ssize(times_)) continue;
    Target& target = document.targets[track.id];
    const Observation* stored = target.rows.find(now - frames_ago);
    Observation row = stored != nullptr ? *stored : Observation{.id = track.id, .time_s = times_[frames_ago]};
    row.geometry = {track.box, row.turn()};
    row.confidence = track.confidence;
    row.state = track.state;
    add_found_row(target, now - frames_ago, row);
  }
}

void Finder::extend_back(std::span<const finding::Arrival> arrivals, int now, FrameStore& frames, Document& document) {
  std::vector<Lead> leads;
  for (const auto& [id, frames_ago, unseen] : arrivals) {
    const int frame = now - frames_ago, first = std::max({frame - unseen, now - reach_, first_});
    const Observation* row = document.row(id, frame);
    if (row != nullptr && first < frame && std::ssize(leads) < max_targets)
      leads.push_back({id, frame, row->box(), first, frame - terms_.every + 1, terms_.is_eager});
  }
  if (leads.empty()) return;
  if (!backwards_) backwards_.emplace(PipelineConfig{settings_});
  const auto tracks = track_back(leads, *backwards_, frames, [&](const Observation& row, int frame) {
    return std::ranges::any_of(last_rows_, [&](const auto& entry) {
      const Observation* other = entry.first == row.id ? nullptr : document.row(entry.first, frame);
      return other != nullptr && other->state == TrackState::tracking &&
             overlap_of(other->box(), row.box()) > finding::parameters::taken_overlap;
    });
  });
  for (std::size_t place = 0; place < leads.size(); ++place) {
    Target& target = document.targets.at(leads[place].id);
    // Forwards, and on to the detection's own row, so that only the first of them is a keyframe.
    for (int back = static_cast<int>(tracks[place].size()); back >= 0; --back) {
      const int frame = leads[place].frame - back;
      const Observation* stored = target.rows.find(frame);
      const bool stays = stored != nullptr && (back == 0 || stored->state == TrackState::tracking);
      add_found_row(target, frame, stays ? *stored : tracks[place][back - 1]);
    }
  }
}

}  // namespace saccade::project
