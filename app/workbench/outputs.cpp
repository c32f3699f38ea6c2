#include "workbench/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "document/gaps.hpp"
#include "io/outputs.hpp"
#include "media/demo_source.hpp"
#include "run/outputs.hpp"
#include "workbench/truth.hpp"

namespace saccade::workbench {
namespace {

namespace fs = std::filesystem;

bool holds_something(const fs::path& path) {
  std::error_code unreachable;
  return fs::is_regular_file(path, unreachable) && fs::file_size(path, unreachable) > 0;
}

measure::MeasureFiles measure_files_of(const ExportMeasures& request) {
  measure::MeasureFiles files;
  files.*request.kind = request.path;
  return files;
}

void require_pictures_for_mattes(const Footage& footage) {
  if (!footage.can_read_again()) throw InputError("mattes need the pictures again, so the source must be a file");
}

}  // namespace

Outputs::Outputs(Work& work, const Editing& editing, const RunSpec& spec)
    : work_(work),
      editing_(editing),
      spec_(spec),
      autosave_(work.footage.link().name, is_autosave(spec.source) ? spec.source : "", work.warn) {}

void Outputs::claim(const Styling& styling, std::span<const TargetId> targets) {
  if (spec_.mattes) require_pictures_for_mattes(work_.footage);
  if (work_.test) check_outputs(output_files(spec_, targets), work_.test->clip.truth_file);
  claims_ = claim_outputs(spec_, work_.footage.link().name, styling, targets);
}

void Outputs::start() {
  live_.emplace(work_, spec_);
  const std::string& opened = spec_.source;
  const bool is_project = project::is_project(opened);
  if (is_project) project_file_ = is_autosave(opened) ? autosave_project(opened) : fs::path(opened);
  std::error_code unreachable;
  if (holds_something(spec_.save) && !fs::equivalent(spec_.save, project_file_, unreachable)) {
    work_.warn(fmt::format(
        "{0} exists, and closing with any target will replace it; to go on with that project, open {0} itself",
        spec_.save.string()));
  } else if (project_file_.empty()) {
    project_file_ = spec_.save;
  }
  autosave_.belong_to(project_file_);
  saved_revision_ = is_autosave(opened) ? std::nullopt : std::optional(work_.executor.revision());
  if (!is_autosave(opened) && (is_project || work_.footage.link().kind == project::SourceKind::file))
    remember_file(opened);
}

void Outputs::handle(const Save& save) {
  check_output(save.path);
  write_project(save.path);
  work_.notify({Notice::Kind::done, "Saved " + save.path.string()});
}

void Outputs::handle(const ExportTracks& request) {
  const std::vector<TargetId> ids = work_.document().ids();
  const TrackFileOptions options{.path = request.path,
                                 .format = request.format,
                                 .several_targets = ids.size() > 1,
                                 .columns = request.columns,
                                 .every = request.every};
  const std::vector<fs::path> files = track_files(options, ids);
  for (const fs::path& file : files) check_output(file);
  if (!project_file_.empty()) check_outputs(files, project_file_);
  const std::string others = files.size() > 1 ? fmt::format(" and {} more", files.size() - 1) : "";
  const std::string wrote = fmt::format("Wrote {}{}", (files.empty() ? request.path : files[0]).string(), others);
  const project::SourceLink source = project_to_export().source;
  const std::string gaps = source.kind == project::SourceKind::live
                               ? ""
                               : project::untracked_text(work_.document(), source.frames - 1, project::Gaps::all);
  write_tracks(options, [this, wrote, gaps] {
    if (gaps.empty()) return work_.notify({Notice::Kind::done, wrote});
    work_.warn(
        fmt::format("{}, without what is not tracked yet: {}. T tracks forwards, and Shift+T backwards", wrote, gaps));
  });
}

void Outputs::handle(const ExportMasks& request) {
  if (request.mattes) require_pictures_for_mattes(work_.footage);
  work_.row_exports.emplace_back(
      project_to_export(),
      std::make_unique<MaskSink>(request.folder, request.mattes, work_.footage.link(), work_.details()), true,
      [this, folder = request.folder](const project::Project& project, Sink& sink, int /*last*/) {
        sink.finish({project, {}});
        work_.notify({Notice::Kind::done, "Wrote the masks to " + folder.string()});
        if (const std::string lack = project::unoutlined_text(project.document); !lack.empty()) work_.warn(lack);
        if (project.document.is_sparse())
          work_.warn("Outlines were made on only some frames, so the masks of the others may miss parts");
      });
}

void Outputs::export_rows_on() {
  RowExport current = std::move(work_.row_exports.front());
  work_.row_exports.pop_front();  // So that one that throws is not tried again.
  work_.changed = true;
  if (current.step()) work_.row_exports.push_front(std::move(current));
}

void Outputs::cancel_row_exports() {
  if (!std::exchange(work_.row_exports, {}).empty()) work_.warn("The export was cancelled before its end");
}

void Outputs::handle(const ExportMeasures& request) {
  measure_files_of(request).check_names();
  check_output(request.path);
  work_.measure_exports.push_back(request);
}

void Outputs::handle(const Record& request) {
  Footage& footage = work_.footage;
  footage.require_pictures();
  if (work_.recording) throw InputError(fmt::format("{} is still being recorded", work_.recording->path().string()));
  check_output(request.options.path);
  Record record = request;
  record.options.warn = work_.warn;
  record.whole_range &= !footage.info().live;
  const project::Document& document = work_.document();
  work_.recording.emplace(
      record, footage, document,
      [this, exactly = record.whole_range](int frame) {
        return work_.measurer.marks_at(frame, exactly, work_.footage.job_frames());
      },
      work_.details());
  if (!record.whole_range) {
    // Playing tracks only forwards, and would leave a target bare before its box.
    if (hides() && footage.info().seekable) work_.jobs.add({project::last_frame, document.range.first});
    return;
  }
  if (document.styling.hides_new_targets()) work_.search.resume();
  if (record.both_ways && footage.info().seekable) work_.jobs.add_both_ways(document.range);
  // A velocity depends on the rows after it, and so does a row that hindsight or a later keyframe corrects.
  const bool looks_ahead =
      document.measuring.drawing.any() || work_.executor.frames_of_hindsight() > 0 ||
      std::ranges::any_of(document.targets, [](const auto& entry) { return entry.second.is_spread(); });
  work_.jobs.add_forwards(looks_ahead ? document.range.last : document.range.first);
}

void Outputs::handle(const StopRecording&) {
  if (work_.recording) work_.recording->end_at(work_.shown());
}

void Outputs::work() {
  measure_on();
  if (work_.recording) record_on();
  if (!work_.row_exports.empty()) export_rows_on();
  const std::uint64_t revision = work_.executor.revision();
  if (unsaved() && autosave_.due(revision)) autosave_.write_later(project_to_save(), revision);
}

bool Outputs::is_busy() const {
  const std::optional<Recording>& recording = work_.recording;
  return work_.is_scanning() || !work_.measure_exports.empty() || !work_.row_exports.empty() ||
         (recording && (recording->due() || recording->complete()));
}

void Outputs::describe(Snapshot& snapshot) const {
  snapshot.project_file = project_file_;
  snapshot.saves = saves_;
  live_->describe(snapshot);
  snapshot.unsaved = unsaved();
  snapshot.kept_on_close = writes_on_close();
  snapshot.reviews_due = reviews_due_;
  const std::optional<Recording>& recording = work_.recording;
  if (!work_.row_exports.empty() && !snapshot.job) snapshot.job = {"Exporting", work_.row_exports.front().share_done()};
  if (recording && !recording->in_background()) snapshot.recording = recording->path();
  if (recording && recording->in_background() && !snapshot.job) {
    snapshot.job = {"Exporting", recording->share_done(snapshot.last_frame())};
  }
}

bool Outputs::writes_on_close() const {
  return !spec_.out.path.empty() || !spec_.save.empty() || !spec_.masks.empty() || !spec_.measures.empty();
}

void Outputs::record_last_frames() {
  std::optional<Recording>& recording = work_.recording;
  if (!recording || recording->in_background()) return;
  recording->end_at(work_.shown());
  const auto at_hand = [&](std::optional<int> due) {
    return due && std::abs(work_.shown() - *due) <= 1 && !work_.jobs.behind(*due);
  };
  while (recording && at_hand(recording->due())) record_on();
}

void Outputs::finish_recording() {
  work_.changed = true;
  try {
    const auto [notice, needs_review] = work_.recording->finish(work_.executor.project());
    work_.notify(notice);
    if (needs_review) ++reviews_due_;
  } catch (const std::exception& error) {
    recording_failed_ = true;
    work_.notify({Notice::Kind::error, error.what()});
  }
  work_.recording.reset();
}

void Outputs::autosave_now() {
  if (unsaved()) autosave_.write_now(project_to_save());
}

void Outputs::close(bool discard) {
  std::string failures = recording_failed_ ? "a recording failed" : "";
  const auto attempt = [&](const fs::path& path, const auto& write) {
    if (work_.document().targets.empty() && holds_something(path)) {
      return work_.warn(fmt::format("there are no targets, so {} is left as it was", path.string()));
    }
    try {
      if (!path.empty()) write();
      while (!work_.row_exports.empty()) export_rows_on();
    } catch (const std::exception& error) {
      failures += fmt::format("{}{}", failures.empty() ? "" : "; ", error.what());
    }
  };
  attempt(spec_.out.path, [&] {
    if (!live_->finish_rows()) write_tracks(spec_.out, [] {});
  });
  attempt(spec_.masks, [&] { handle(ExportMasks{spec_.masks, spec_.mattes}); });
  // Of the three files of measuring, the one that has most to lose stands for all.
  const auto stake = [](const fs::path& path) { return std::pair(holds_something(path), !path.empty()); };
  attempt(std::ranges::max(spec_.measures.paths(), {}, stake), [&] {
    const bool can_read = work_.footage.can_read_again();
    work_.measurer.review(can_read);
    while (can_read && work_.measurer.scan().due()) work_.measurer.scan().step(work_.footage.job_frames());
    write_measures(spec_.measures);
  });
  attempt(spec_.save, [&] { write_project(spec_.save); });

  const bool kept = discard || (failures.empty() && writes_on_close()) || !unsaved();
  if (kept) {
    autosave_.discard();
  } else {
    autosave_now();
  }
  if (!failures.empty()) throw Error(failures + (kept ? "" : "; the work will be offered back at the next start"));
}

bool Outputs::unsaved() const {
  const bool only_watched =
      (spec_.source == demo_source_name && editing_.commands() == 0) ||
      (work_.test && project_file_.empty() && is_plain_replay(work_.document(), work_.test->clip));
  return saved_revision_ != work_.executor.revision() && !only_watched &&
         (!work_.document().targets.empty() || !project_file_.empty());
}

project::Project Outputs::project_to_export() const {
  project::Project project{work_.footage.link(), work_.executor.project().settings, {}, work_.document()};
  project.source.frames = std::max(static_cast<int>(work_.footage.info().frame_count), work_.shown() + 1);
  return project;
}

project::Project Outputs::project_to_save() const {
  project::Project project = project_to_export();
  project.commands = work_.executor.project().commands;
  return project;
}

void Outputs::check_output(const fs::path& path) const {
  check_outputs(std::array{work_.recording ? work_.recording->path() : fs::path(), path}, work_.footage.link().name,
                spec_.masks);
  if (work_.test) check_outputs({&path, 1}, work_.test->clip.truth_file);
  check_against_inputs({&path, 1}, spec_, work_.document().styling);
}

void Outputs::measure_on() {
  Measurer& measurer = work_.measurer;
  measurer.review(work_.footage.can_read_again() && work_.jobs.empty() && !work_.playing);
  if (work_.is_scanning()) {
    measurer.scan().step(work_.footage.job_frames());
    work_.changed = true;
  } else if (work_.jobs.empty() && !work_.measure_exports.empty()) {
    const ExportMeasures request = std::move(work_.measure_exports.front());
    work_.measure_exports.pop_front();
    work_.changed = true;
    write_measures(measure_files_of(request), request.zoom);
  }
  work_.changed |= work_.wants_measures() && measurer.has_news();
}

void Outputs::record_on() {
  Recording& recording = *work_.recording;
  Footage& footage = work_.footage;
  if (const std::optional<int> due = recording.due()) {
    if (work_.document().styling.hides_new_targets()) work_.search.resume();
    if (recording.in_background() || hides() ? !work_.jobs.empty() : work_.jobs.behind(*due)) return;
    if (work_.document().measuring.draws() && work_.is_scanning())
      return work_.measurer.scan().step(footage.job_frames());
    const bool at_playhead = !recording.in_background() && std::abs(work_.shown() - *due) <= 1;
    try {
      recording.write_due(work_.executor, at_playhead ? footage.frames() : footage.job_frames());
    } catch (const DeviceError&) {
      throw;
    } catch (const Error&) {
      if (!footage.info().live) throw;
      return finish_recording();  // It tells of the failure, and the live picture goes on.
    }
    work_.changed |= recording.in_background();
  }
  if (recording.complete()) finish_recording();
}

/// Earlier files stay unless all the rows fit.
void Outputs::write_tracks(TrackFileOptions options, const std::function<void()>& then) {
  Footage& footage = work_.footage;
  if (chosen_format(options) == TrackFormat::yolo) {
    footage.require_pictures();
    if (!footage.info().seekable) throw InputError("yolo needs the pictures again, so the source must be a file");
  }
  project::Project project = project_to_export();
  const std::vector<TargetId> ids = project.document.ids();
  const auto whole = std::make_shared<bool>();
  options.several_targets = ids.size() > 1;
  options.has_quads =
      std::ranges::any_of(ids, [&](TargetId id) { return project.document.find(id)->kind() == TargetKind::quad; });
  options.warn = work_.warn;
  options.may_replace = [whole] { return *whole; };
  check_outputs(track_files(options, ids), project.source.name);
  const auto complete = [whole, then](const project::Project& written, Sink& sink, int last) {
    *whole = true;
    sink.finish({written, written.document.ids(), last + 1 < written.source.frames});
    then();
  };
  auto tracks = std::make_unique<TrackFileSink>(
      completed(options, project.source, footage.info().orientation, project.document.measuring), work_.details());
  RowExport rows(std::move(project), std::move(tracks), is_data_set(chosen_format(options)), complete);
  if (rows.step()) work_.row_exports.push_back(std::move(rows));
}

void Outputs::write_measures(const measure::MeasureFiles& files, std::optional<measure::Interval> zoom) {
  const measure::Measurements& measurements = work_.measurer.exact();
  files.write(measurements, work_.document().measuring.plot, zoom);
  for (const fs::path& path : files.paths()) {
    if (!path.empty()) work_.notify({Notice::Kind::done, "Wrote " + path.string()});
  }
  for (const std::string& warning : measurements.warnings) work_.warn(warning);
}

void Outputs::write_project(const fs::path& path) {
  project::Project project = project_to_save();
  project.source.fingerprint = work_.footage.fingerprint_to_save(work_.warn);
  project::save(std::move(project), path);
  project_file_ = path;
  saved_revision_ = work_.executor.revision();
  ++saves_;
  autosave_.discard();
  autosave_.belong_to(path);
  remember_file(path);
}

}  // namespace saccade::workbench
