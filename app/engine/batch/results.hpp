#pragma once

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

/// Where the tracks of a run go: the track files, any masks and recording, and a summary.
class Results {
 public:
  /// Checks every output against the others, `other_output` and the source, and only then creates them.
  /// Throws InputError.
  Results(TrackFileOptions tracks, const RecordOptions& record, const std::filesystem::path& other_output,
          const SourceInfo& source);

  /// Also writes each frame's masks, into a folder that prepare_mask_folder has made.
  void add_masks(const std::filesystem::path& folder) { masks_ = folder; }

  /// Takes each frame once, in order.
  void add(const Frame& frame, std::span<const NamedTrack> tracks);

  /// Runs `work`, which adds the frames and returns whether the source has more, and then completes the outputs. It
  /// completes them after a failure too, which it throws again, saying what was kept.
  void fill(const std::function<bool()>& work);

  [[nodiscard]] const Summary& summary() const { return summary_; }

 private:
  std::vector<TargetId> targets_;
  std::filesystem::path masks_;
  std::optional<Recorder> recorder_;
  std::unique_ptr<TrackWriter> writer_;
  Summary summary_;
};

}  // namespace saccade
