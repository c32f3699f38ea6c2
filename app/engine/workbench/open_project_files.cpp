#include <fmt/format.h>

#include "common/outputs.hpp"
#include "common/text.hpp"
#include "engine/project/export.hpp"
#include "engine/project/importing.hpp"
#include "engine/project/measure_scope.hpp"
#include "engine/project/source_link.hpp"
#include "formats/mask_files.hpp"
#include "media/demo_source.hpp"
#include "media/jpeg.hpp"
#include "workbench/open_project.hpp"

namespace saccade::workbench {
namespace {

namespace fs = std::filesystem;

project::Range range_of(const Open& request, project::Range range, Source& source) {
  if (request.start) range.first = project::frame_number(*request.start, source);
  if (request.end) range.last = project::frame_number(*request.end, source) - (request.end->is_time ? 1 : 0);
  return range;
}

bool holds_something(const fs::path& path) {
  std::error_code unreachable;
  return fs::is_regular_file(path, unreachable) && fs::file_size(path, unreachable) > 0;
}

}  // namespace

void OpenProject::choose_fovea(const Open& request) {
  const bool pointed =
      std::ranges::any_of(request.targets, [](const TargetRequest& target) { return target.prompt.has_value(); });
  std::string_view needed_by =
      request.sets_look && request.record.look.effect.shape == Shape::mask ? "--shape mask" : "";
  if (!masks_out_.empty()) needed_by = "--masks";
  if (pointed) needed_by = "--point";
  // A project keeps its own choice, unless the person has made another.
  if (project::is_project(request.name) && request.fovea.mode == FoveaMode::automatic && !pointed) return;
  const bool on = choose_model(request.fovea, session_.settings().backend, needed_by, warnings()).has_value();
  if (on != document().fovea) session_.apply(project::UseFovea{on}, frames_);
}

void OpenProject::start_at(const Open& request) {
  const bool is_project = project::is_project(request.name);
  const std::array outputs{plain_file(out_),       request.record.path,   save_on_close_,    request.record.review,
                           measures_out_.measures, measures_out_.summary, measures_out_.plot};
  check_outputs(outputs, link_.name, masks_out_);
  if (is_project) check_outputs(std::span(outputs).first(2), request.name);
  const bool timed = request.start || request.end || std::ranges::any_of(request.targets, &TargetRequest::has_start);
  if (source_.live && timed) throw InputError("the window takes no frames or times for a live source");

  choose_fovea(request);
  if (!masks_out_.empty()) mask_claim_ = prepare_mask_folder(masks_out_, link_.name);
  claim_ = OutputClaim(std::array{outputs[0], save_on_close_, outputs[4], outputs[5], outputs[6]});

  const project::Range range = range_of(request, document().range, frames_.source());
  if (range != document().range) session_.apply(project::SetRange{range}, frames_);
  const std::optional<Frame> first = source_.live ? frames_.capture(std::chrono::seconds(10)) : frames_.at(range.first);
  if (!first) throw InputError(fmt::format("{} has no frame {}", source_.name, range.first));
  show(*first);
  if (!request.import.empty()) handle(ImportTracks{request.import});
  for (const TargetRequest& target : request.targets) {
    require_pictures();
    const int frame = target.has_start ? project::frame_number(target.start, frames_.source()) : shown();
    const TargetId id = session_.next_id();
    session_.apply(target.prompt ? project::Command(project::Select{id, frame, *target.prompt, target.name})
                                 : project::Place{id, frame, target.box, target.name},
                   frames_);
  }

  if (request.sets_look) session_.apply(project::SetLook{request.record.look}, frames_);
  if (request.measuring) {
    Measuring measuring = document().measuring;
    request.measuring(measuring, project::measure_scope(document(), frames_.source()));
    session_.apply(project::SetMeasuring{measuring}, frames_);
  }
  measurer_.review(false);
  watch_passing_frame();
  choose_project_file(request.name);
  // What the command line gave can be given again, so it is not unsaved work.
  saved_revision_ = is_autosave(request.name) ? std::nullopt : std::optional(session_.revision());
  only_watched_ = request.name == demo_source_name;
  if (!request.record.path.empty()) handle(Record{request.record});
  handle(Play{request.play});
  if (!is_autosave(request.name) && (is_project || link_.kind == project::SourceKind::file))
    remember_file(request.name);
}

void OpenProject::choose_project_file(const std::string& opened) {
  if (project::is_project(opened)) project_file_ = is_autosave(opened) ? autosave_project(opened) : fs::path(opened);
  std::error_code unreachable;
  if (holds_something(save_on_close_) && !fs::equivalent(save_on_close_, project_file_, unreachable)) {
    warnings()(
        fmt::format("{0} exists, and closing with any target will replace it; to go on with that project, open "
                    "{0} itself",
                    save_on_close_.string()));
  } else if (project_file_.empty()) {
    project_file_ = save_on_close_;
  }
  autosave_.belong_to(project_file_);
}

void OpenProject::handle(const Relink& relink) {
  SourceOptions options = source_options_;
  if (holds_stills(relink.video)) options.fps = link_.fps;
  std::unique_ptr<Source> source = open_source(relink.video.string(), options);
  const project::SourceLink link = project::link_to(source->info());
  if (link.kind != project::SourceKind::file || link.width != link_.width || link.height != link_.height) {
    throw InputError(
        fmt::format("{} is not the project's video, which is {}x{}", relink.video.string(), link_.width, link_.height));
  }
  if (link.fingerprint != link_.fingerprint) {
    warnings()(fmt::format("{} differs from the video that was tracked; check the boxes", relink.video.string()));
  }
  link_ = link;
  watch_ = project::SourceWatch(link);
  source_options_ = options;
  frames_ = project::FrameStore(std::move(source));
  source_ = frames_.source().info();
  offline_.clear();
  saved_revision_.reset();
  const std::optional<Frame> frame = frames_.at(shown());
  show(frame ? *frame : frames_.at(0).value());
}

void OpenProject::handle(const Save& save) {
  check_output(save.path);
  write_project(save.path);
  notify_({Notice::Kind::done, "Saved " + save.path.string()});
}

void OpenProject::handle(const ImportTracks& request) {
  require_pictures();
  const std::size_t before = document().targets.size();
  for (const project::Import& command : project::read_import(request.path, document(), session_.next_id(), frames_)) {
    handle(command);
  }
  const std::size_t count = document().targets.size() - before;
  notify_({Notice::Kind::done, fmt::format("Imported {} from {}", counted(count, "target"), request.path.string())});
}

TrackFileOptions OpenProject::with_pictures(TrackFileOptions options) {
  if (chosen_format(options) != TrackFormat::yolo) return options;
  require_pictures();
  if (!source_.seekable) throw InputError("yolo needs the pictures again, so the source must be a file");
  options.jpeg = [this](std::int64_t frame) { return jpeg_of(job_frames().at(static_cast<int>(frame)).value()); };
  return options;
}

void OpenProject::handle(const ExportTracks& request) {
  const project::Project project = project_to_save();
  const TrackFileOptions options = project::track_options(
      project,
      with_pictures(
          {.path = request.path, .format = request.format, .columns = request.columns, .every = request.every}));
  const std::vector<fs::path> files = track_files(options);
  for (const fs::path& file : files) check_output(file);
  if (!project_file_.empty()) check_outputs(files, project_file_);
  project::export_tracks(project, options);
  const std::string others = files.size() > 1 ? fmt::format(" and {} more", files.size() - 1) : "";
  const std::string wrote = fmt::format("Wrote {}{}", (files.empty() ? request.path : files[0]).string(), others);
  const bool live = link_.kind == project::SourceKind::live;
  const std::string gaps =
      live ? "" : project::untracked_text(document(), project.source.frames - 1, project::Gaps::all);
  if (gaps.empty()) return notify_({Notice::Kind::done, wrote});
  warnings()(
      fmt::format("{}, without what is not tracked yet: {}. T tracks forwards, and Shift+T backwards", wrote, gaps));
}

void OpenProject::handle(const ExportMasks& request) {
  project::export_masks(project_to_save(), request.folder);
  notify_({Notice::Kind::done, "Wrote the masks to " + request.folder.string()});
  if (const std::string lack = project::unoutlined_text(document()); !lack.empty()) warnings()(lack);
}

void OpenProject::handle(const Record& request) {
  require_pictures();
  if (recording_) throw InputError(fmt::format("{} is still being recorded", recording_->path().string()));
  check_output(request.options.path);
  Record record = request;
  record.options.warn = warnings();
  record.whole_range &= !source_.live;
  recording_.emplace(record, source_, document().range);
  if (record.whole_range && record.both_ways) handle(TrackBothWays{});
  // A velocity depends on the rows after it.
  const bool draws = document().measuring.drawing.any();
  if (record.whole_range) jobs_.add({0, draws ? document().range.last : document().range.first});
}

void OpenProject::handle(const StopRecording&) {
  if (recording_) recording_->end_at(shown());
}

bool OpenProject::wind_down() {
  playing_ = false;
  if (recording_) recording_->end_at(shown());
  return !recording_ && exports_due_.empty() && (jobs_.empty() || !has_output());
}

void OpenProject::record_last_frames() {
  if (!recording_ || recording_->in_background()) return;
  recording_->end_at(shown());
  const auto at_hand = [&](std::optional<int> due) {
    return due && std::abs(shown() - *due) <= 1 && !jobs_.behind(*due);
  };
  while (recording_ && at_hand(recording_->due())) record_on();
}

void OpenProject::close(bool discard) {
  std::string failures = write_failed_ ? "a recording failed" : "";
  const auto attempt = [&](const fs::path& path, const auto& write) {
    if (document().targets.empty() && holds_something(path)) {
      return warnings()(fmt::format("there are no targets, so {} is left as it was", path.string()));
    }
    try {
      if (!path.empty()) write();
    } catch (const std::exception& error) {
      failures += fmt::format("{}{}", failures.empty() ? "" : "; ", error.what());
    }
  };
  attempt(out_.path, [&] { project::export_tracks(project_to_save(), with_pictures(out_)); });
  attempt(masks_out_, [&] { handle(ExportMasks{masks_out_}); });
  // The one that has most to lose stands for the three.
  const auto stake = [](const fs::path& path) { return std::pair(holds_something(path), !path.empty()); };
  attempt(std::ranges::max(measures_out_.paths(), {}, stake), [&] {
    measurer_.review(can_read_again());
    while (can_read_again() && measurer_.scan().due()) measurer_.scan().step(job_frames());
    write_measures(measures_out_);
  });
  attempt(save_on_close_, [&] { write_project(save_on_close_); });
  const bool kept = discard || (failures.empty() && has_output()) || !unsaved();
  if (kept) {
    autosave_.discard();
  } else {
    autosave_.write_now(project_to_save());
  }
  if (!failures.empty()) throw Error(failures + (kept ? "" : "; the work will be offered back at the next start"));
}

void OpenProject::check_output(const fs::path& path) const {
  check_outputs(std::array{recording_ ? recording_->path() : fs::path(), path}, link_.name, masks_out_);
}

project::FrameStore& OpenProject::job_frames() {
  if (!source_.seekable) return frames_;
  if (!job_frames_) {
    SourceOptions options = source_options_;
    options.index_ahead = false;
    job_frames_.emplace(open_source(link_.name, options));
  }
  return *job_frames_;
}

void OpenProject::record_on() {
  if (const std::optional<int> due = recording_->due()) {
    if (recording_->in_background() ? !jobs_.empty() : jobs_.behind(*due)) return;
    const bool at_playhead = !recording_->in_background() && std::abs(shown() - *due) <= 1;
    if (document().measuring.drawing.any() && is_scanning()) return measurer_.scan().step(job_frames());
    recording_->write_due(session_, at_playhead ? frames_ : job_frames(), [&](int frame) {
      return measurer_.marks_at(frame, recording_->in_background(), job_frames());
    });
    changed_ |= recording_->in_background();
  }
  if (recording_->complete()) finish_recording();
}

void OpenProject::finish_recording() {
  changed_ = true;
  try {
    const auto [text, needs_review] = recording_->finish(document());
    notify_({Notice::Kind::done, text});
    if (needs_review) ++reviews_due_;
  } catch (const std::exception& error) {
    write_failed_ = true;
    notify_({Notice::Kind::error, error.what()});
  }
  recording_.reset();
}

void OpenProject::write_project(const fs::path& path) {
  project::Project project = project_to_save();
  if (offline_.empty()) project.source.fingerprint = watch_.link_to_save(warnings()).fingerprint;
  project::save(std::move(project), path);
  project_file_ = path;
  saved_revision_ = session_.revision();
  ++saves_;
  autosave_.discard();
  autosave_.belong_to(path);
  remember_file(path);
}

project::Project OpenProject::project_to_save() const {
  project::Project project = session_.project();
  project.source = link_;
  project.source.frames = std::max(static_cast<int>(source_.frame_count), shown() + 1);
  return project;
}

}  // namespace saccade::workbench
