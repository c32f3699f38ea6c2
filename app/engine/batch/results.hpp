#pragma once

#include <atomic>
#include <functional>
#include <map>

#include "formats/track_writer.hpp"
#include "media/recorder.hpp"

namespace saccade {

struct TargetSummary {
  std::string label;
  std::int64_t frames = 0;
  std::int64_t uncertain_frames = 0;
  FrameRanges lost;
};

struct Summary {
  std::int64_t frames = 0;
  std::int64_t last_frame = 0;
  std::map<TargetId, TargetSummary> targets;
  std::optional<RecordSummary> recording;
};

/// Where the tracks of a run go: the track files, any masks and recording, and a summary. The files of an earlier run
/// stay until this one has a row.
class Results {
 public:
  /// Checks every output against the others, `other_output` and the source, and claims them all. `masks` is a folder,
  /// or empty. Throws InputError.
  Results(TrackFileOptions tracks, RecordOptions record, const std::filesystem::path& other_output,
          const SourceInfo& source, std::filesystem::path masks = {});

  /// Makes the earlier files stay until release(), for a run that has nothing new to show before it is complete.
  void hold_back() { held_back_ = true; }
  void release() { replaces_ = true; }

  /// Whether the earlier files give way.
  [[nodiscard]] bool replaces() const { return replaces_; }

  /// As Recorder's.
  void start_from(const SurePlaces& places) {
    if (recorder_) recorder_->start_from(places);
  }

  /// Takes each frame once, in order.
  void add(const Frame& frame, std::span<const NamedTrack> tracks, MotionMarks marks = {});

  /// Runs `work`, which adds the frames and returns whether the source has more, and then completes the outputs. It
  /// completes them after a failure too, which it throws again, saying what was kept.
  void fill(const std::function<bool()>& work);

  [[nodiscard]] const Summary& summary() const { return summary_; }

 private:
  std::vector<TargetId> targets_;
  std::filesystem::path masks_;
  OutputClaim claim_;  ///< Of the other output; the files here claim their own names.
  OutputClaim mask_claim_;
  bool held_back_ = false;
  std::atomic<bool> replaces_ = false;
  std::optional<Recorder> recorder_;
  std::unique_ptr<TrackWriter> writer_;
  const Frame* adding_ = nullptr;  ///< During add().
  Summary summary_;
};

}  // namespace saccade
