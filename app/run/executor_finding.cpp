// The part of the executor that tracks with detections.
#include <fmt/format.h>

#include <cmath>

#include "run/detectors.hpp"
#include "run/executor.hpp"

namespace saccade::project {
namespace {

/// On one frame in how many the detector runs.
int usual_interval(Backend backend, const SourceInfo& source, bool hides) {
  if (source.live && hides) return 1;
  const double looks_a_second = backend == Backend::cuda ? 10 : 6;
  constexpr double most_fps = 60;  // Beyond this it is slow motion, or the trackers' limits in frames would bite.
  const double fps = source.fps > 0 ? std::min(source.fps, most_fps) : 30;
  return std::max(static_cast<int>(std::lround(fps / looks_a_second)), 1);
}

}  // namespace

void Executor::run(Find command, FrameStore& frames) {
  if (command.classes.empty()) {
    if (document().watch != Watch::none && document().styling.hides_new_targets())
      throw InputError("finding cannot stop under a cover, since everyone would show; choose another style first");
    reporter_ = {};
    project_.document.watch = Watch::none;
    return log(command);
  }
  const SourceInfo source = frames.source().info();
  const bool hides = document().styling.hides_new_targets();
  if (!command.every) command.every = usual_interval(settings_.backend, source, hides);
  const int last = source.seekable ? std::min(document().range.last, frames.find_last()) : document().range.last;
  reporter_.start(command, hides, last, [this, classes = command.classes] {
    return std::make_unique<Lookout>(
        options_.detector ? options_.detector() : make_detector(classes, options_.model, settings_), settings_);
  });
  if (!source.seekable) {
    reporter_.warm_up();
    project_.document.watch = Watch::starting;
    lag_of_finding_ = Finder::reach_in(source);
  }
  log(command);
}

bool Executor::find(const Follow& step, const Frame& next, FrameStore& frames, const std::optional<Frame>& upcoming) {
  log(step);
  if (!finder_ || groups_.back().frame() != step.from) start_finding(step.from, frames);
  std::vector<TargetId> ids;
  std::ranges::copy_if(drawn_, std::back_inserter(ids), [&](TargetId id) { return takes(id, step); });
  TargetGroup& group = groups_.back();
  Pipeline& pipeline = group.pipeline();
  pipeline.end_if([&](TargetId id) { return !pipeline.is_found(id) && !std::ranges::binary_search(ids, id); });
  enlist(ids, step, frames);
  const bool lacked_room = pipeline.hindsight().lacked_room;
  const std::optional<finding::Report> report = report_on(next, false, frames);
  for (const Observation& row : group.step(next, upcoming ? upcoming : frames.kept_after(step.to), report)) {
    if (!row.is_found) store(row.id, step, row);
  }
  revise(pipeline.revisions(), step);
  store_found(next, frames);
  if (pipeline.hindsight().lacked_room && !lacked_room)
    options_.warn(fmt::format("frame {} has over {} targets, so some are left out", step.to, max_targets));
  return true;
}

/// The last group then stands on that frame, and has had its detections.
void Executor::start_finding(int frame, FrameStore& frames) {
  stop_finding();
  for (TargetGroup& group : groups_) group.move_to(frame, 1);
  const Frame first = keyframe_picture(frame, "finding", frames);
  drawn_ = document().ids();
  if (!drawn_.empty()) reserve(drawn_.back());
  std::erase_if(drawn_, [&](TargetId id) { return document().targets.at(id).is_found; });
  std::vector<Box> boxes;
  for (const TargetId id : drawn_) {
    if (const Observation* row = document().row(id, frame)) boxes.push_back(row->box());
  }
  finding::Report report = report_on(first, true, frames).value_or(finding::Report{});
  report.drawn = boxes;
  groups_.back().pipeline().step(first, {}, report);
  finder_.emplace(settings_, reporter_.terms(), frame, frames);
  store_found(first, frames);
}

std::optional<finding::Report> Executor::report_on(const Frame& frame, bool is_first, FrameStore& frames) {
  std::optional<finding::Report> report = reporter_.report_on(frame, is_first, frames, project_.commands);
  if (!report) return std::nullopt;
  report->next_id = next_id_;
  // The style of a live picture may change at any time.
  if (options_.live_fps > 0)
    report->haste = document().styling.hides_new_targets() ? finding::Haste::at_once : finding::Haste::none;
  project_.document.keep_detections(number_of(frame), report->detections, report->min_score);
  if (document().watch == Watch::starting) project_.document.watch = Watch::running;
  return report;
}

void Executor::store_found(const Frame& frame, FrameStore& frames) {
  const Pipeline& pipeline = groups_.back().pipeline();
  if (!pipeline.observations().empty()) reserve(pipeline.observations().back().id);
  finder_->store(pipeline, frame, frames, project_.document);
}

void Executor::stop_finding() {
  if (!finder_) return;
  groups_.back().pipeline().stop_finding();
  forget_finding();
}

void Executor::forget_finding() {
  finder_.reset();
  if (document().watch == Watch::running && options_.live_fps > 0) project_.document.watch = Watch::starting;
}

}  // namespace saccade::project
