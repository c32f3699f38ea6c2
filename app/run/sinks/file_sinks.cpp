#include "run/sinks/file_sinks.hpp"

#include <fmt/format.h>

#include <utility>

#include "formats/mask_files.hpp"
#include "formats/track_formats.hpp"
#include "media/jpeg.hpp"

namespace saccade {

TrackFileOptions completed(TrackFileOptions options, const project::SourceLink& source, Orientation orientation,
                           const Measuring& measuring) {
  options.calibration = measuring.calibration(source.pixel_aspect);
  options.pixel_aspect = source.pixel_aspect;
  options.frame_width = source.width;
  options.frame_height = source.height;
  if (source.fps > 0) options.fps = source.fps;
  options.source = source.name;
  options.orientation = orientation;
  const double capture_fps = measuring.capture_fps.value_or(source.capture_fps);
  options.real_seconds = capture_fps > 0 ? options.fps / capture_fps : 1;
  if (measuring.lens || measuring.moving_camera) options.real_seconds.reset();
  return options;
}

PackedMask FrameDetails::mask(std::int64_t frame, const Observation& row) const {
  const std::optional<Frame> pixels = row.mask.empty() ? std::nullopt : picture(static_cast<int>(frame));
  return pixels ? close_up(*pixels, row) : row.mask;
}

TrackFileSink::TrackFileSink(TrackFileOptions options, const FrameDetails& details)
    : steady_fps_(assumes_steady_rate(chosen_format(options)) ? options.fps : 0), warn_(options.warn) {
  options.jpeg = [details](std::int64_t frame) { return jpeg_of(details.picture(static_cast<int>(frame)).value()); };
  options.mask = std::bind_front(&FrameDetails::mask, details);
  writer_ = open_track_writer(options);
}

void TrackFileSink::add(const Frame& frame, std::span<const Observation> rows) {
  if (steady_fps_ > 0 && std::abs(frame.time_s * steady_fps_ - static_cast<double>(frame.index)) >= 1) {
    steady_fps_ = 0;
    warn_(
        "the video's rate varies, so an editor that plays it at a steady one will put the keys on other frames; "
        "convert it before you track it");
  }
  writer_->write(frame.index, frame.time_s, rows);
  has_frames_ = true;
}

void TrackFileSink::finish(const RunEnd& end) {
  if (has_frames_ || end.replaces) writer_->finish(end.video_goes_on, end.targets);
}

MaskSink::MaskSink(std::filesystem::path folder, bool mattes, const project::SourceLink& source, FrameDetails details)
    : folder_(std::move(folder)),
      claim_(prepare_mask_folder(folder_, source.name)),
      source_(source),
      details_(std::move(details)),
      mattes_(mattes ? most_at_once : 0) {}

void MaskSink::add(const Frame& frame, std::span<const Observation> rows) {
  for (const Observation& row : rows) {
    if (row.id <= last_labelled_id || row.mask.empty()) continue;
    throw InputError(
        fmt::format("masks can hold ids up to {}, and so not that of {}", last_labelled_id, label_of(row)));
  }
  std::vector<Observation> fine(rows.begin(), rows.end());
  for (Observation& row : fine) row.mask = details_.mask(frame.index, row);
  write_aside([this, file = mask_file(folder_, frame.index), fine](int /*worker*/) {
    write_mask_file(file, label_picture(fine, source_.width, source_.height));
  });
  if (!mattes_.empty()) write_mattes(frame.index, fine);
}

void MaskSink::finish(const RunEnd& /*end*/) { await_all_but(0); }

void MaskSink::write_aside(std::function<void(int)> write) {
  await_all_but(most_at_once - 1);
  writing_.push_back(writers_.start(std::move(write)));
}

void MaskSink::await_all_but(std::size_t count) {
  while (writing_.size() > count) {
    std::future<void> oldest = std::move(writing_.front());
    writing_.pop_front();
    oldest.get();
  }
}

void MaskSink::write_mattes(std::int64_t frame, std::span<const Observation> rows) {
  const auto folder_of = [&](TargetId id) { return folder_ / fmt::format("matte-{}", id); };
  for (const Observation& row : rows) {
    if (matted_.insert(row.id).second) prepare_mask_folder(folder_of(row.id), source_.name);
  }
  if (matted_.empty()) return;
  const Frame picture = details_.picture(static_cast<int>(frame)).value();
  for (const TargetId id : matted_) {
    const auto row = std::ranges::find(rows, id, &Observation::id);
    const PackedMask mask = row == rows.end() ? PackedMask() : row->mask;
    write_aside([this, file = mask_file(folder_of(id), frame), picture, mask](int worker) {
      mattes_[worker].load(picture);
      write_matte_file(file, mattes_[worker].alpha_of(mask.unpacked()).data(), source_.width, source_.height);
    });
  }
}

void RecordingSink::add(const Frame& frame, std::span<const Observation> rows) {
  if (document_.lacks_covers()) return;
  const auto index = static_cast<int>(frame.index);
  if (!std::exchange(has_frames_, true)) recorder_.start_from(document_.sure_places(index));
  watch_.require_unchanged(false);
  std::vector<Observation> fine(rows.begin(), rows.end());
  for (Observation& row : fine) {
    if (needs_close_ups(row.id)) row.mask = details_.close_up(frame, row);
  }
  if (styling_.effect.style == RecordStyle::follow && document_.styling.effect.style == RecordStyle::follow)
    recorder_.direct(document_.styling.framing);
  recorder_.write(frame, fine, marks_at_(index), views_.due(frame, document_, styling_, details_.picture),
                  document_.detections_at(index));
}

void RecordingSink::finish(const RunEnd& end) {
  summary_ = recorder_.finish(end.targets, document_);
  if (has_frames_) watch_.require_unchanged(true);
}

void ProjectSink::finish(const RunEnd& end) {
  if (!end.replaces) return;
  project::Project project = end.project;
  project.source.fingerprint = watch_.link_to_save(warn_).fingerprint;
  project.source.frames = static_cast<int>(std::max(source_.info().frame_count, frames_));
  project::save(std::move(project), file_);
}

void MeasureSink::finish(const RunEnd& end) {
  if (end.replaces && end.measurements) files_.write(*end.measurements, end.project.document.measuring.plot);
}

}  // namespace saccade
