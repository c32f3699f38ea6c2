#include "workbench/live_outputs.hpp"

#include "formats/track_formats.hpp"

namespace saccade::workbench {

LiveOutputs::LiveOutputs(Work& work, const RunSpec& spec) : work_(work) {
  if (spec.out.path == "-" && chosen_format(spec.out) == TrackFormat::csv) row_options_ = spec.out;
  if (!spec.receivers.empty()) work.footage.require_pictures();
  if (!spec.sends()) return;
  sink_.emplace(
      spec, work.document().styling, work.footage.info(), work.document(),
      [&work](int frame) { return work.measurer.marks_at(frame, false, work.footage.job_frames()); },
      FrameDetails{work.details().picture, nullptr});
}

void LiveOutputs::work() {
  if (!sink_ && !row_options_) return;
  const project::Document& document = work_.document();
  if (!work_.footage.info().live && work_.search.leaves_bare(work_.shown())) return;
  std::vector<Observation> rows = document.observations_at(work_.shown());
  const bool is_new = std::exchange(captured_, work_.picture.captured) != work_.picture.captured;
  if (is_new || rows != rows_ || document.styling != styling_) {
    rows_ = std::move(rows);
    styling_ = document.styling;
    // A live source's next frame will show an edit soon enough.
    if (sink_ && (is_new || !work_.footage.info().live)) sink_->send(work_.picture.frame, rows_);
    if (row_options_ && !rows_.empty()) write_rows();
  }
  if (sink_) update_status();
}

void LiveOutputs::write_rows() {
  const project::Document& document = work_.document();
  if (!row_stream_) {
    const Footage& footage = work_.footage;
    row_options_->warn = work_.warn;
    row_options_->has_quads = std::ranges::any_of(
        document.targets, [](const auto& entry) { return entry.second.kind() == TargetKind::quad; });
    row_stream_.emplace(completed(*row_options_, footage.link(), footage.info().orientation, document.measuring),
                        footage.info().live);
  }
  if (work_.shown() >= document.range.first && work_.shown() <= document.range.last)
    row_stream_->write(work_.shown(), rows_);
}

void LiveOutputs::update_status() {
  std::vector<SendingStatus> status;
  for (const OutletStatus& outlet : sink_->status())
    status.push_back({outlet.text(), outlet.state == OutletStatus::State::sending});
  if (!sink_->held_because().empty()) status.push_back({std::string(sink_->held_because()), false});
  work_.changed |= status != status_;
  status_ = std::move(status);
}

bool LiveOutputs::finish_rows() {
  if (row_stream_) row_stream_->finish(work_.document());
  return row_stream_.has_value();
}

}  // namespace saccade::workbench
