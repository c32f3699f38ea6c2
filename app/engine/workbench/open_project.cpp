#include "workbench/open_project.hpp"

#include <fmt/format.h>

#include "engine/project/export.hpp"
#include "workbench/changes.hpp"

namespace saccade::workbench {
namespace {

using namespace std::chrono_literals;

/// How often an idle project looks whether the frame count has improved or an autosave is due.
constexpr Clock::duration idle_time = 500ms;

void smooth(float& mean_ms, Clock::duration sample) {
  const float sample_ms = std::chrono::duration<float, std::milli>(sample).count();
  mean_ms = mean_ms == 0 ? sample_ms : mean_ms + 0.1F * (sample_ms - mean_ms);
}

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
  if (const auto* deletion = std::get_if<project::Delete>(&command)) return deletion->target;
  return std::nullopt;
}

}  // namespace

OpenProject::OpenProject(const Open& request, project::LoadedProject loaded, Notify notify, LookProgress progress)
    : notify_(std::move(notify)),
      source_options_(loaded.source_options),
      backend_detail_(loaded.backend_detail),
      offline_(loaded.offline),
      out_(request.out),
      save_on_close_(request.save),
      masks_out_(request.masks),
      measures_out_(request.measures),
      link_(loaded.project.source),
      session_(std::move(loaded.project), loaded.backend, request.settings.threads, warnings(), request.fovea.model),
      frames_(std::move(loaded.source)),
      source_(frames_.source().info()),
      memory_(std::in_place, loaded.backend),
      inspector_(std::in_place, session_, *memory_),
      autosave_(link_.name, is_autosave(request.name) ? request.name : "", warnings()) {
  start_at(request);
  session_.on_progress(std::move(progress));
}

void OpenProject::handle(const project::Command& command) {
  const auto keyframe = keyframe_of(command);
  if (keyframe) require_pictures();
  const std::optional<TargetId> id = keyframe ? keyframe->first : erased_by(command);
  const project::Target* known = document().find(id);
  const std::optional<project::Target> before = known ? std::optional(*known) : std::nullopt;
  session_.apply(command, frames_);
  only_watched_ = false;
  preview_ = {};
  if (std::holds_alternative<project::Undo>(command)) jobs_.cancel_mends();
  if (!std::holds_alternative<project::Tune>(command) && !std::holds_alternative<project::SetLook>(command) &&
      !std::holds_alternative<project::SetMeasuring>(command)) {
    pending_correction_.reset();
    correction_.reset();
    inspector_->reset();
  }
  if (before && !keyframe) {
    if (const std::optional<Notice> notice = notice_of_erased_rows(*id, *before, document().find(id))) notify_(*notice);
  }
  if (source_.live) {
    catch_up();
  } else if (before && keyframe) {
    jobs_.retrack(*id, keyframe->second, *before);
    pending_correction_ = {*id, keyframe->second, *before};
  }
  insight_.reset();
}

void OpenProject::handle(const Draw& draw) {
  if (source_.live) frames_.pin(draw.seen);
  handle(project::Place{draw.target, project::number_of(draw.seen), draw.box});
}

void OpenProject::handle(const Pick& pick) {
  if (source_.live) frames_.pin(pick.seen);
  handle(project::Select{pick.target, project::number_of(pick.seen), pick.prompt});
}

void OpenProject::handle(const Preview& preview) {
  preview_ = {};
  if (preview.prompt.clicks.empty() || playing_ || !document().fovea || !offline_.empty()) return;
  preview_ = PackedMask(session_.preview(picture_.frame, preview.prompt));
}

void OpenProject::handle(const Play& play) {
  playing_ = play.on || source_.live;
  if (!play.on || source_.live) return;
  const project::Range range = document().range;
  if (shown() < range.first || shown() >= range.last || !frames_.at(shown() + 1)) handle(Seek{range.first});
  if (offline_.empty() && !jobs_.behind(shown())) jobs_.add({0, shown()});
  clock_.start(picture_.frame.time_s, playback_.speed, Clock::now());
  frame_interval_ms_ = 0;
  advanced_ = Clock::now();
}

void OpenProject::handle(const SetPlayback& playback) {
  playback_ = playback;
  clock_.start(picture_.frame.time_s, playback_.speed, Clock::now());
}

void OpenProject::handle(const Seek& seek) {
  if (source_.live) return;
  const std::int64_t wanted = seek.time_s ? frames_.source().frame_at(*seek.time_s) : seek.frame;
  std::optional<Frame> frame = frames_.at(static_cast<int>(std::clamp<std::int64_t>(wanted, 0, project::last_frame)));
  // Looking past the end has taught the source its true length.
  if (!frame) frame = frames_.at(static_cast<int>(frames_.source().info().frame_count) - 1);
  if (frame && frame->index != shown()) show(*frame);
  clock_.start(picture_.frame.time_s, playback_.speed, Clock::now());
}

void OpenProject::handle(const Step& step) {
  if (source_.live) return;
  playing_ = false;
  if (step.frames != 1 || jobs_.behind(shown() + 1)) return handle(Seek{shown() + step.frames});
  if (const std::optional<Frame> next = frames_.at(shown() + 1)) advance(*next);
}

void OpenProject::handle(const TrackClip& request) {
  require_pictures();
  if (source_.live) return;
  const project::Range range = document().range;
  const bool queued = request.direction > 0 ? jobs_.add({0, range.last})
                                            : jobs_.add({project::last_frame, range.first, request.target});
  if (!queued) notify_({Notice::Kind::done, "There is nothing left to track in that direction"});
}

void OpenProject::handle(const TrackBothWays&) {
  require_pictures();
  if (source_.seekable) jobs_.add_both_ways(document().range);
}

void OpenProject::handle(const Cancel&) {
  if (jobs_.behind(shown())) playing_ = false;
  jobs_.cancel();
  exports_due_.clear();
  if (recording_ && (recording_->in_background() || !playing_) && recording_->due()) recording_->cut();
}

void OpenProject::handle(const Inspect& inspect) {
  inspect_ = inspect;
  session_.time_stages(inspect.stages);
  insight_.reset();
}

Clock::duration OpenProject::work() {
  Clock::duration rest = idle_time;
  if (!jobs_.empty()) {
    const bool had_work_here = jobs_.behind(shown());
    jobs_.step(job_frames());
    if (had_work_here && !jobs_.behind(shown())) insight_.reset();
    changed_ = true;
  }
  if (pending_correction_ && jobs_.empty()) report_correction();
  measure_on();
  if (recording_) record_on();
  if (source_.live && playing_) {
    capture();
    rest = {};
  } else if (playing_) {
    rest = play_on();
  }

  const SourceInfo source = frames_.source().info();
  const LiveStatus live = frames_.source().live_status();
  changed_ |= source.frame_count != source_.frame_count || live.stalled != live_.stalled;
  source_ = source;
  live_ = live;
  if (unsaved() && autosave_.due(session_.revision())) autosave_.write_later(project_to_save(), session_.revision());
  const bool busy = !jobs_.empty() || is_scanning() || !exports_due_.empty() ||
                    (recording_ && (recording_->due() || recording_->complete()));
  return busy ? Clock::duration() : std::min(rest, idle_time);
}

void OpenProject::describe(Snapshot& snapshot) {
  if (!insight_) {
    // Set first, so that a view that throws is not tried again on the same frame.
    insight_ = std::make_shared<Insight>();
    if (offline_.empty()) insight_ = std::make_shared<Insight>(inspector_->inspect(inspect_, picture_, frames_));
  }
  snapshot.masks = mask_painter_.layer(document().tracks_at(shown()), preview_, *memory_);
  snapshot.picture = picture_;
  snapshot.source = source_;
  snapshot.live = live_;
  snapshot.looks = looks_text(session_.frames_a_look());
  snapshot.offline = offline_;
  snapshot.can_relink = !offline_.empty() && link_.kind == project::SourceKind::file;
  snapshot.document = document();
  snapshot.correction = correction_;
  snapshot.next_id = session_.next_id();
  snapshot.can_undo = session_.editor().can_undo();
  snapshot.can_redo = session_.editor().can_redo();
  snapshot.project_file = project_file_;
  snapshot.saves = saves_;
  snapshot.unsaved = unsaved();
  snapshot.kept_on_close = has_output();
  snapshot.playing = playing_;
  if (!jobs_.empty()) {
    snapshot.job = {"Tracking", jobs_.share_done(snapshot.last_frame())};
  } else if (recording_ && recording_->in_background()) {
    snapshot.job = {"Exporting", recording_->share_done(snapshot.last_frame())};
  }
  if (recording_ && !recording_->in_background()) snapshot.recording = recording_->path();
  describe_measures(snapshot);
  describe_review(snapshot);
  snapshot.insight = insight_;
  snapshot.backend = session_.settings().backend;
  snapshot.backend_detail = backend_detail_;
  snapshot.track_ms = track_ms_;
  snapshot.frames_per_second = playing_ && frame_interval_ms_ > 0 && !live_.stalled ? 1000 / frame_interval_ms_ : 0;
}

void OpenProject::describe_review(Snapshot& snapshot) {
  snapshot.reviews_due = reviews_due_;
  if (!inspect_.review) return;
  // It reads every row, which is too slow to do for each frame that is tracked.
  const std::pair wanted(session_.revision(), source_.frame_count);
  if (!review_ || (!playing_ && !snapshot.job && reviewed_ != wanted)) {
    review_ = std::make_shared<std::vector<ReviewSpan>>(project::review_of(document(), snapshot.last_frame()));
    reviewed_ = wanted;
  }
  snapshot.review = review_;
}

void OpenProject::halt() {
  playing_ = false;
  changed_ = true;
  jobs_.cancel();
  exports_due_.clear();
  inspect_.measures = inspect_.composed = false;  // Or a scan that failed would be tried for ever.
  if (recording_) finish_recording();
}

void OpenProject::leave_gpu(const std::string& reason) {
  backend_detail_ = "CUDA failed: " + reason;
  session_.restart_on(Backend::cpu);
  memory_.emplace(Backend::cpu);
  inspector_.emplace(session_, *memory_);
  picture_.on_device.reset();
  insight_.reset();
  if (unsaved()) autosave_.write_now(project_to_save());
  halt();
  // The source may hand out pinned or device memory, which CUDA can no longer give.
  source_options_.decoder = Decoder::cpu;
  source_options_.pinned = false;
  job_frames_.reset();
  if (offline_.empty() && source_.seekable) frames_ = project::FrameStore(open_source(link_.name, source_options_));
  if (picture_.frame.image.memory == Memory::device) show(frames_.at(shown()).value());
}

bool OpenProject::unsaved() const {
  return saved_revision_ != session_.revision() && !only_watched_ &&
         (!document().targets.empty() || !project_file_.empty());
}

Warn OpenProject::warnings() const {
  return [notify = notify_](const std::string& text) { notify({Notice::Kind::warning, text}); };
}

void OpenProject::require_pictures() const {
  if (!offline_.empty()) throw InputError("that needs the pictures, but " + offline_);
}

void OpenProject::show(const Frame& frame) {
  const auto waited = std::chrono::duration<double>(frames_.source().live_status().latency_s);
  const Clock::time_point captured = Clock::now() - std::chrono::duration_cast<Clock::duration>(waited);
  const bool on_gpu = memory_->memory() == Memory::device;
  picture_ = {frame, on_gpu ? std::optional(memory_->bring(frame)) : std::nullopt, captured};
  preview_ = {};
  insight_.reset();
  changed_ = true;
}

void OpenProject::advance(const Frame& next) {
  const Clock::time_point start = Clock::now();
  const int from = shown();
  if (recording_) recording_->played(from);
  show(next);
  if (offline_.empty() && session_.step({from, shown()}, picture_.on_device.value_or(next), frames_)) {
    smooth(track_ms_, Clock::now() - start);
  }
  watch_passing_frame();
  smooth(frame_interval_ms_, start - std::exchange(advanced_, start));
}

Clock::duration OpenProject::play_on() {
  if (jobs_.behind(shown() + 1)) {
    advanced_ = Clock::now();  // Catching up is no part of the frame rate.
    return {};
  }
  if (recording_ && !recording_->in_background() && recording_->due()) return {};
  const std::optional<Frame> next = shown() < document().range.last ? frames_.at(shown() + 1) : std::nullopt;
  if (!next) {
    if (recording_) recording_->end_at(shown());
    playing_ = playback_.loop && shown() > document().range.first;
    if (playing_) handle(Seek{document().range.first});
    changed_ = true;
    return {};
  }
  const Clock::duration wait = clock_.wait_for(next->time_s, Clock::now());
  if (wait == Clock::duration::zero()) advance(*next);
  return wait;
}

void OpenProject::capture() {
  if (const std::optional<Frame> next = frames_.capture(10ms)) advance(*next);
}

void OpenProject::report_correction() {
  const auto [id, frame, before] = *std::exchange(pending_correction_, std::nullopt);
  const project::Target& target = document().targets.at(id);
  correction_ = compare_rows(id, frame, before, target);
  if (correction_) notify_(notice_of(*correction_, target));
  changed_ = true;
}

void OpenProject::catch_up() {
  for (const auto& [id, target] : document().targets) {
    int from = *target.rows.last_until();
    if (!frames_.at(from)) continue;
    for (auto next = frames_.kept_after(from); next; next = frames_.kept_after(from)) {
      if (!session_.step({from, project::number_of(*next)}, *next, frames_)) break;
      from = project::number_of(*next);
    }
  }
}

}  // namespace saccade::workbench
