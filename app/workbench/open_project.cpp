#include "workbench/open_project.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "run/plan.hpp"

namespace saccade::workbench {

OpenProject::OpenProject(const Open& request, project::LoadedProject loaded, Notify notify,
                         segmentation::Progress progress)
    : backend_detail_(loaded.backend_detail),
      work_(request.spec, loaded, std::move(notify), std::move(progress)),
      playback_(work_, !request.spec.measures.empty()),
      outputs_(work_, editing_, request.spec),
      views_(std::in_place, work_, editing_) {
  work_.test = request.test;
  set_up(request.spec);
  if (RecordOptions record = request.spec.record; !record.path.empty()) {
    record.styling = work_.document().styling;
    outputs_.handle(Record{record});
  }
  playback_.handle(Play{request.play});
}

void OpenProject::set_up(const RunSpec& spec) {
  const SourceInfo& source = work_.footage.info();
  project::FrameStore& frames = work_.footage.frames();
  const bool timed = spec.start || spec.end || std::ranges::any_of(spec.targets, &TargetRequest::has_start);
  if (source.live && timed) throw InputError("the window takes no frames or times for a live source");
  if (!spec.targets.empty() || !spec.import.empty()) work_.footage.require_pictures();

  const Plan plan = plan_run(spec, work_.executor.project(), work_.executor.settings().backend, frames);
  outputs_.claim(plan.styling, plan.ids());
  const std::optional<Frame> first =
      source.live ? frames.capture(std::chrono::seconds(10)) : frames.at(plan.range.first);
  if (!first) throw InputError(fmt::format("{} has no frame {}", source.name, plan.range.first));
  playback_.show(*first);
  for (const project::Command& command : plan.commands) work_.executor.apply(command, frames);
  if (!spec.detect.empty()) work_.search.resume();
  work_.measurer.review(false);
  playback_.watch_passing_frame();
  outputs_.start();
  std::ranges::for_each(plan.notices, spec.inform);
}

void OpenProject::handle(const Cancel&) {
  if (work_.jobs.behind(work_.shown())) work_.playing = false;
  work_.jobs.cancel();
  work_.measure_exports.clear();
  outputs_.cancel_row_exports();
  std::optional<Recording>& recording = work_.recording;
  if (recording && (recording->in_background() || !work_.playing) && recording->due()) recording->cut();
}

void OpenProject::handle(const Relink& relink) {
  work_.footage.relink(relink.video, work_.warn);
  outputs_.note_unsaved();
  const std::optional<Frame> frame = work_.footage.frames().at(work_.shown());
  playback_.show(frame ? *frame : work_.footage.frames().at(0).value());
}

Clock::duration OpenProject::work() {
  // How often an idle project checks whether the frame count has improved or an autosave is due.
  constexpr Clock::duration idle_time = std::chrono::milliseconds(500);
  editing_.work();
  outputs_.work();
  Clock::duration rest = playback_.work();
  if (views_->work()) rest = std::min(rest, idle_time / 10);
  outputs_.send_live();
  work_.changed |= work_.footage.refresh();
  return !work_.jobs.empty() || outputs_.is_busy() ? Clock::duration() : std::min(rest, idle_time);
}

void OpenProject::describe(Snapshot& snapshot) {
  views_->describe_frame(snapshot);
  const Footage& footage = work_.footage;
  snapshot.source = footage.info();
  snapshot.live = footage.live();
  snapshot.offline = footage.offline();
  snapshot.can_relink = !footage.offline().empty() && footage.link().kind == project::SourceKind::file;
  snapshot.test = work_.test;
  snapshot.backend_detail = backend_detail_;
  playback_.describe(snapshot);
  editing_.describe(snapshot);
  outputs_.describe(snapshot);
  views_->describe_rows(snapshot);
}

void OpenProject::halt() {
  work_.playing = false;
  work_.changed = true;
  work_.jobs.cancel();
  work_.measure_exports.clear();
  outputs_.cancel_row_exports();
  work_.inspect.measures = work_.inspect.composed = false;  // Or a scan that failed would be tried for ever.
  if (work_.recording) outputs_.finish_recording();
}

void OpenProject::leave_gpu(const std::string& reason) {
  backend_detail_ = "CUDA failed: " + reason;
  work_.executor.restart_on(Backend::cpu);
  work_.memory.emplace(Backend::cpu);
  views_.emplace(work_, editing_);
  work_.picture.on_device.reset();
  work_.insight.reset();
  outputs_.autosave_now();
  halt();
  work_.footage.leave_gpu();
  if (work_.picture.frame.image.memory == Memory::device)
    playback_.show(work_.footage.frames().at(work_.shown()).value());
}

bool OpenProject::wind_down() {
  work_.playing = false;
  outputs_.handle(StopRecording{});
  return !work_.recording && work_.measure_exports.empty() && work_.row_exports.empty() &&
         (work_.jobs.empty() || !outputs_.writes_on_close());
}

}  // namespace saccade::workbench
