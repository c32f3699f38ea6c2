#include "engine/batch/batch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/checks.hpp"
#include "core/regions.hpp"
#include "media/demo_scene.hpp"

namespace saccade {

Batch::Batch(Clip& clip, std::vector<TargetRequest> targets, Warn warn)
    : clip_(clip), targets_(std::move(targets)), warn_(std::move(warn)) {
  const SourceInfo info = clip.source().info();
  for (TargetId id = 0; id < std::ssize(targets_); ++id) {
    if (targets_[id].prompt) {
      check_clicks(targets_[id].prompt->clicks, info.width, info.height);
    } else {
      check_box(targets_[id].box, info.width, info.height);
    }
    if (targets_[id].has_start) clip.check_inside(targets_[id].start, subject(id));
    waiting_.push_back(id);
  }
}

std::string Batch::subject(TargetId id) const {
  if (targets_[id].prompt) return click_text(targets_[id].prompt->clicks.front());
  const Box& box = targets_[id].box;
  return fmt::format("box {},{},{},{}", box.x, box.y, box.width, box.height);
}

void Batch::skip_lead_in() {
  std::vector<Position> starts(targets_.size());
  std::ranges::transform(targets_, starts.begin(), &TargetRequest::start);
  clip_.skip_to_first_of(starts);
}

void Batch::run(Driver& driver, const RowSink& sink, const KeepGoing& keep_going) {
  driver.suit(clip_.source().info());
  while (const std::optional<Frame> frame = clip_.next(keep_going)) {
    auto row = rows_.begin();
    for (const Track& track : driver.step(*frame, clip_.source().upcoming())) {
      static_cast<Track&>(*row) = track;
      if (keeps_angles_) row->angle = driver.angle(track.id);
      (row++)->mask = driver.mask(track.id);
    }
    start_due(driver, *frame);
    sink(*frame, rows_);
  }
  if (clip_.finished() && !waiting_.empty()) clip_.refuse_unreached(targets_[waiting_[0]].start, subject(waiting_[0]));
}

void Batch::start_due(Driver& driver, const Frame& frame) {
  const auto is_due = [&](TargetId id) { return has_reached(frame, targets_[id].start); };
  std::vector<TargetStart> due;
  for (const TargetId id : waiting_) {
    if (!is_due(id)) continue;
    const Selection& selection = due.emplace_back(TargetStart{id, select(driver, frame, id)}).selection;
    NamedTrack row{{id, selection.box, 1, TrackState::tracking}, targets_[id].name, PackedMask(selection.mask)};
    row.given_side = std::max(row.box.width, row.box.height);
    rows_.insert(std::ranges::lower_bound(rows_, id, {}, &Track::id), row);
    // One that takes room in the fovea starts at once, so that the next knows what is left. The rest start together.
    if (outlines_at_once(driver)) start(driver, frame, std::exchange(due, {}));
  }
  start(driver, frame, due);
  std::erase_if(waiting_, is_due);
}

/// A live source does not wait for a box's outline: the fovea finds it as it starts.
bool Batch::outlines_at_once(const Driver& driver) const { return driver.has_room() && !clip_.source().info().live; }

Selection Batch::select(Driver& driver, const Frame& frame, TargetId id) const {
  const TargetRequest& target = targets_[id];
  if (!target.prompt) return outlines_at_once(driver) ? driver.select(frame, target.box) : Selection{target.box};
  Selection selection = driver.select(frame, *target.prompt);
  warn_of_twin(id, selection.mask);
  return selection;
}

void Batch::start(Driver& driver, const Frame& frame, std::span<const TargetStart> targets) const {
  for (const TargetId id : driver.start(frame, targets)) {
    warn_(fmt::format("{} has no texture on frame {}, so it cannot be told from other flat places", subject(id),
                      frame.index));
  }
}

void Batch::warn_of_twin(TargetId id, const Mask& mask) const {
  constexpr float twin_overlap = 0.9F;  // Two points on one thing give outlines that differ only along the edge.
  const auto twin = std::ranges::find_if(
      rows_, [&](const NamedTrack& other) { return overlap_of(other.mask.unpacked(), mask) > twin_overlap; });
  if (twin == rows_.end()) return;
  warn_(fmt::format("{} is the same thing as target {}; each --point adds a target of its own", subject(id), twin->id));
}

std::vector<TargetRequest> demo_targets(std::int64_t frame) {
  std::vector<TargetRequest> targets(DemoScene::target_count);
  for (int i = 0; i < DemoScene::target_count; ++i) {
    targets[i] = {DemoScene::target_names[i], DemoScene::true_box(i, static_cast<int>(frame)), true, {.frame = frame}};
  }
  return targets;
}

}  // namespace saccade
