#include "workbench/editing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "io/text.hpp"
#include "run/importing.hpp"
#include "workbench/changes.hpp"

namespace saccade::workbench {
namespace {

using project::is_command;

/// The target and frame of a command that moves a keyframe.
std::optional<std::pair<TargetId, int>> keyframe_of(const project::Command& command) {
  if (const auto* place = std::get_if<project::Place>(&command)) return {{place->target, place->frame}};
  if (const auto* select = std::get_if<project::Select>(&command)) return {{select->target, select->frame}};
  if (const auto* remove = std::get_if<project::RemoveKeyframe>(&command)) return {{remove->target, remove->frame}};
  return std::nullopt;
}

/// The target of a command that erases rows for good.
std::optional<TargetId> erased_by(const project::Command& command) {
  if (const auto* absent = std::get_if<project::MarkAbsent>(&command)) return absent->target;
  if (const auto* end = std::get_if<project::End>(&command)) return end->target;
  if (const auto* start = std::get_if<project::Start>(&command)) return start->target;
  if (const auto* deletion = std::get_if<project::Delete>(&command)) return deletion->target;
  return std::nullopt;
}

}  // namespace

void Editing::handle(const project::Command& command) {
  const auto keyframe = keyframe_of(command);
  if (keyframe) work_.footage.require_pictures();
  const std::optional<TargetId> id = keyframe ? keyframe->first : erased_by(command);
  const project::Target* known = work_.document().find(id);
  const std::optional<project::Target> before = known ? std::optional(*known) : std::nullopt;
  const bool took_masks = work_.document().styling.any_effect(takes_masks);
  const std::optional<Notice> spliced = notice_of_splice(command, work_.document());
  work_.executor.apply(command, work_.footage.frames());
  if (is_command<project::SetStyling>(command) && work_.document().is_sparse() &&
      work_.document().styling.any_effect(takes_masks) && !took_masks) {
    work_.executor.apply(project::UseFovea{}, work_.footage.frames());
    work_.notify({Notice::Kind::done, "This style takes outlines, so they are made on every frame from now on"});
  }
  ++commands_;
  work_.preview = {};
  // A mend would write over the rows that these bring.
  if (is_command<project::Undo>(command) || spliced) work_.jobs.cancel(project::Follow::Mode::mend);
  if (spliced) work_.notify(*spliced);
  if (!is_command<project::Tune>(command) && !is_command<project::SetStyling>(command) &&
      !is_command<project::SetMeasuring>(command)) {
    pending_correction_.reset();
    correction_.reset();
    ++row_edits_;
  }
  if (before && !keyframe) {
    if (const auto notice = notice_of_erased_rows(*id, *before, work_.document().find(id))) work_.notify(*notice);
  }
  if (work_.footage.info().live) {
    catch_up();
  } else if (before && keyframe) {
    work_.jobs.retrack(*id, keyframe->second, *before);
    pending_correction_ = {*id, keyframe->second, *before};
  }
  work_.insight.reset();
}

void Editing::handle(const Draw& draw) {
  if (work_.footage.info().live) work_.footage.frames().pin(draw.seen);
  handle(project::Place{draw.target, project::number_of(draw.seen), draw.geometry});
}

void Editing::handle(const Pick& pick) {
  if (work_.footage.info().live) work_.footage.frames().pin(pick.seen);
  handle(project::Select{pick.target, project::number_of(pick.seen), pick.prompt});
}

void Editing::handle(const Preview& preview) {
  work_.preview = {};
  if (preview.prompt.clicks.empty() || work_.playing || !work_.document().fovea || !work_.footage.offline().empty())
    return;
  work_.preview = PackedMask(work_.executor.preview(work_.picture.frame, preview.prompt));
}

void Editing::handle(const ImportTracks& request) {
  work_.footage.require_pictures();
  const project::Document& document = work_.document();
  const std::size_t before = document.targets.size();
  for (const project::Import& command :
       project::read_import({{}, request.path, document.styling.hides_new_targets(), work_.warn}, document,
                            work_.executor.next_id(), work_.footage.frames())) {
    handle(command);
  }
  work_.notify(
      {Notice::Kind::done,
       fmt::format("Imported {} from {}", counted(document.targets.size() - before, "target"), request.path.string())});
}

void Editing::handle(const FindTargets& request) {
  work_.search.start(request.classes);
  ++commands_;
  pending_correction_.reset();
  correction_.reset();
}

void Editing::handle(const TrackClip& request) {
  work_.footage.require_pictures();
  if (work_.footage.info().live) return;
  const project::Range range = work_.document().range;
  if (request.direction > 0 && work_.search.resume()) return;
  const bool queued = request.direction > 0 ? work_.jobs.add_forwards(range.last)
                                            : work_.jobs.add({project::last_frame, range.first, request.target});
  if (!queued) work_.notify({Notice::Kind::done, "There is nothing left to track in that direction"});
}

void Editing::handle(const TrackBothWays&) {
  work_.footage.require_pictures();
  if (work_.footage.info().seekable) work_.jobs.add_both_ways(work_.document().range);
}

void Editing::handle(const StartAgain& request) {
  handle(request.place);
  pending_correction_.reset();
  work_.jobs.cancel();
  work_.jobs.add_forwards(work_.document().range.last);
}

void Editing::work() {
  TrackingJobs& jobs = work_.jobs;
  if (!jobs.empty()) {
    const bool had_work_here = jobs.behind(work_.shown());
    const bool was_finding = jobs.is_finding();
    jobs.step(work_.footage.job_frames());
    if (was_finding && !jobs.is_finding()) report_found();
    if (had_work_here && !jobs.behind(work_.shown())) work_.insight.reset();
    work_.changed = true;
  }
  if (pending_correction_ && jobs.empty()) report_correction();
}

void Editing::describe(Snapshot& snapshot) const {
  const project::Executor& executor = work_.executor;
  snapshot.document = executor.document();
  snapshot.correction = correction_;
  snapshot.next_id = executor.next_id();
  snapshot.can_undo = executor.editor().can_undo();
  snapshot.can_redo = executor.editor().can_redo();
  snapshot.pacing = project::pacing_text(executor.frames_per_pass());
  snapshot.backend = executor.settings().backend;
  snapshot.search = work_.search.status();
  if (!work_.jobs.empty())
    snapshot.job = {snapshot.search.is_running ? "Finding" : "Tracking", work_.jobs.share_done(snapshot.last_frame())};
}

/// A live source has moved on since the frame that the person saw.
void Editing::catch_up() {
  project::FrameStore& frames = work_.footage.frames();
  for (const auto& [id, target] : work_.document().targets) {
    if (target.is_found) continue;
    int from = *target.rows.last_until();
    if (!frames.at(from)) continue;
    for (auto next = frames.kept_after(from); next; next = frames.kept_after(from)) {
      if (!work_.executor.step({from, project::number_of(*next)}, *next, frames)) break;
      from = project::number_of(*next);
    }
  }
}

void Editing::report_found() const {
  const std::vector<std::string> classes = work_.search.status().classes;
  const auto count = std::ssize(found_as(work_.document(), classes));
  if (count == 0)
    return work_.warn(fmt::format("No {} was found. Drag a box round any that you see", fmt::join(classes, " or ")));
  const bool hides = work_.document().styling.hides_new_targets();
  work_.notify({Notice::Kind::done, fmt::format("Found {}{}", hides ? "and covered " : "", counted(count, "target"))});
}

void Editing::report_correction() {
  const auto [id, frame, before] = *std::exchange(pending_correction_, std::nullopt);
  const project::Target& target = work_.document().targets.at(id);
  correction_ = compare_rows(id, frame, before, target);
  if (correction_) work_.notify(notice_of(*correction_, target));
  work_.changed = true;
}

}  // namespace saccade::workbench
