#include "engine/batch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/checks.hpp"
#include "library/diagnostics.hpp"
#include "media/demo_scene.hpp"

namespace saccade {

Batch::Batch(Clip& clip, std::vector<TargetRequest> targets, Warn warn)
    : clip_(clip), targets_(std::move(targets)), warn_(std::move(warn)) {
  const SourceInfo info = clip.source().info();
  for (TargetId id = 0; id < std::ssize(targets_); ++id) {
    check_box(targets_[id].box, info.width, info.height);
    if (targets_[id].has_start) clip.check_inside(targets_[id].start, subject(id));
    waiting_.push_back(id);
  }
}

std::string Batch::subject(TargetId id) const {
  const Box& box = targets_[id].box;
  return fmt::format("box {},{},{},{}", box.x, box.y, box.width, box.height);
}

void Batch::skip_lead_in() {
  std::vector<Position> starts(targets_.size());
  std::ranges::transform(targets_, starts.begin(), &TargetRequest::start);
  clip_.skip_to_first_of(starts);
}

void Batch::run(Tracker& tracker, const RowSink& sink, const KeepGoing& keep_going) {
  while (const std::optional<Frame> frame = clip_.next(keep_going)) {
    if (!rows_.empty()) update(tracker, *frame);
    const auto is_due = [&](TargetId id) { return has_reached(*frame, targets_[id].start); };
    for (const TargetId id : waiting_) {
      if (is_due(id)) start(tracker, *frame, id);
    }
    std::erase_if(waiting_, is_due);
    sink(*frame, rows_);
  }
  if (clip_.finished() && !waiting_.empty()) clip_.refuse_unreached(targets_[waiting_[0]].start, subject(waiting_[0]));
}

void Batch::update(Tracker& tracker, const Frame& frame) {
  for (Track track : tracker.update(frame.image)) {
    track.id = ids_[track.id];
    static_cast<Track&>(*std::ranges::lower_bound(rows_, track.id, {}, &Track::id)) = track;
  }
}

void Batch::start(Tracker& tracker, const Frame& frame, TargetId id) {
  const TargetRequest& target = targets_[id];
  const TargetId theirs = tracker.add(frame.image, target.box);
  ids_.resize(theirs + 1);
  ids_[theirs] = id;
  const NamedTrack row{{id, target.box, 1, TrackState::tracking}, target.name};
  rows_.insert(std::ranges::lower_bound(rows_, id, {}, &Track::id), row);
  if (Diagnostics(tracker).lacks_texture(theirs)) {
    warn_(fmt::format("{} has no texture on frame {}, so it cannot be told from other flat places", subject(id),
                      frame.index));
  }
}

std::vector<TargetRequest> demo_targets(std::int64_t frame) {
  std::vector<TargetRequest> targets(DemoScene::target_count);
  for (int i = 0; i < DemoScene::target_count; ++i) {
    targets[i] = {DemoScene::target_names[i], DemoScene::true_box(i, static_cast<int>(frame)), true, {.frame = frame}};
  }
  return targets;
}

}  // namespace saccade
