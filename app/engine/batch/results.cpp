#include "engine/batch/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <saccade/errors.hpp>

#include "common/output_file.hpp"
#include "common/outputs.hpp"
#include "formats/mask_files.hpp"
#include "media/jpeg.hpp"

namespace saccade {

Results::Results(TrackFileOptions tracks, RecordOptions record, const std::filesystem::path& other_output,
                 const SourceInfo& source, std::filesystem::path masks)
    : targets_(tracks.targets), masks_(std::move(masks)) {
  std::vector<std::filesystem::path> outputs = track_files(tracks);
  outputs.insert(outputs.end(), {record.path, record.review, other_output});
  if (is_standard_output(tracks.path)) check_standard_output(outputs, source.name);
  check_outputs(outputs, source.name, masks_);
  if (!record.path.empty() && record.look.kind() == StyleKind::framing &&
      std::ranges::count(tracks.targets, record.look.framing.target) == 0) {
    throw InputError(fmt::format("there is no target {} to follow; they count from 0", record.look.framing.target));
  }
  // First, since other outputs may lie in that folder.
  if (!masks_.empty()) mask_claim_ = prepare_mask_folder(masks_, source.name);
  claim_ = OutputClaim({&other_output, 1});
  tracks.may_replace = record.may_replace = [this] { return replaces(); };
  if (!record.path.empty()) recorder_.emplace(record, source);
  tracks.pixel_aspect = source.pixel_aspect;
  tracks.frame_width = source.width;
  tracks.frame_height = source.height;
  if (source.fps > 0) tracks.fps = source.fps;
  tracks.source = source.name;
  tracks.jpeg = [this](std::int64_t /*frame*/) { return jpeg_of(*adding_); };
  writer_ = open_track_writer(tracks);
}

void Results::add(const Frame& frame, std::span<const NamedTrack> tracks) {
  if (!tracks.empty() && !held_back_) release();
  adding_ = &frame;
  writer_->write(frame.index, frame.time_s, tracks);
  if (!masks_.empty())
    write_mask_file(mask_file(masks_, frame.index), label_picture(tracks, frame.image.width, frame.image.height));
  if (recorder_) recorder_->write(frame, tracks);
  ++summary_.frames;
  summary_.last_frame = frame.index;
  for (const NamedTrack& track : tracks) {
    TargetSummary& target = summary_.targets[track.id];
    if (target.frames++ == 0) target.label = label_of(track);
    if (track.state == TrackState::uncertain) ++target.uncertain_frames;
    if (track.state == TrackState::lost) target.lost.add(frame.index);
  }
}

void Results::fill(const std::function<bool()>& work) {
  std::exception_ptr failure;
  const auto attempt = [&](const auto& step) {
    try {
      step();
      return true;
    } catch (...) {
      if (!failure) failure = std::current_exception();
      return false;
    }
  };
  bool video_goes_on = false;
  attempt([&] { video_goes_on = work(); });
  const bool tracks_kept = (summary_.frames > 0 || replaces()) && attempt([&] { writer_->finish(video_goes_on); });
  const bool recording_kept = recorder_ && attempt([&] { summary_.recording = recorder_->finish(targets_); });
  if (!replaces()) summary_.recording.reset();
  if (!failure) return;
  try {
    std::rethrow_exception(failure);
  } catch (const DeviceError& error) {
    std::string kept;
    if (tracks_kept && replaces() && summary_.frames > 0) {
      kept = fmt::format("the tracks{} up to frame {} are kept; ", recording_kept ? " and the recording" : "",
                         summary_.last_frame);
    }
    const std::string message = fmt::format("{}; {}--backend cpu needs no GPU", error.what(), kept);
    if (dynamic_cast<const DeviceMemoryError*>(&error) != nullptr) throw DeviceMemoryError(message);
    throw DeviceError(message);
  }
}

}  // namespace saccade
