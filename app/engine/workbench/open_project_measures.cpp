#include <fmt/format.h>

#include "common/outputs.hpp"
#include "workbench/open_project.hpp"

namespace saccade::workbench {

void OpenProject::handle(const ExportMeasures& request) {
  measure::MeasureFiles files;
  files.*request.kind = request.path;
  files.check_names();
  check_output(request.path);
  exports_due_.push_back(request);
}

bool OpenProject::wants_measures() const {
  const bool draws = document().measuring.drawing.any() && (recording_ || inspect_.composed);
  return inspect_.measures || draws || !exports_due_.empty();
}

bool OpenProject::is_scanning() const {
  return can_read_again() && jobs_.empty() && wants_measures() && measurer_.scan().due();
}

void OpenProject::measure_on() {
  measurer_.review(can_read_again() && jobs_.empty() && !playing_);
  if (is_scanning()) {
    measurer_.scan().step(job_frames());
    changed_ = true;
  } else if (jobs_.empty() && !exports_due_.empty()) {
    const ExportMeasures request = std::move(exports_due_.front());
    exports_due_.pop_front();
    changed_ = true;
    measure::MeasureFiles files;
    files.*request.kind = request.path;
    write_measures(files, request.zoom);
  }
  changed_ |= wants_measures() && measurer_.has_news();
}

void OpenProject::watch_passing_frame() {
  const bool wanted = wants_measures() || document().measuring.moving_camera || !measures_out_.empty();
  if (wanted && offline_.empty() && !source_.seekable) measurer_.scan().take(picture_.frame, source_);
}

void OpenProject::write_measures(const measure::MeasureFiles& files, std::optional<measure::Interval> zoom) {
  const measure::Measurements& measurements = measurer_.exact();
  files.write(measurements, document().measuring.plot, zoom);
  for (const std::filesystem::path& path : files.paths()) {
    if (!path.empty()) notify_({Notice::Kind::done, "Wrote " + path.string()});
  }
  for (const std::string& warning : measurements.warnings) warnings()(warning);
}

void OpenProject::describe_measures(Snapshot& snapshot) {
  if (wants_measures()) snapshot.measurements = measurer_.recent();
  snapshot.reading_camera = is_scanning();
  if (snapshot.reading_camera && !playing_) snapshot.job = {"Measuring", measurer_.scan().share_done()};
  if (!inspect_.composed && !(inspect_.measures && document().measuring.drawing.any())) return;
  const auto marks = [&] {
    return offline_.empty() ? measurer_.marks_at(shown(), false, job_frames()) : MotionMarks{};
  };
  snapshot.composed = look_preview_.of(picture_, source_, document(),
                                       inspect_.composed ? document().look : usual_look(RecordStyle::clean), marks,
                                       measurer_.revision());
}

}  // namespace saccade::workbench
