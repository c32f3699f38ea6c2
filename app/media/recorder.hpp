#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "core/observation.hpp"
#include "document/cover.hpp"
#include "document/document.hpp"
#include "document/motion_marks.hpp"
#include "document/styling.hpp"
#include "io/frame_ranges.hpp"
#include "io/output_file.hpp"
#include "media/key_views.hpp"
#include "media/sending/camera_driver.hpp"
#include "media/source.hpp"

namespace saccade {

struct RecordOptions {
  std::filesystem::path path;  ///< .mp4, .mov or .mkv, or "-" for standard output.
  Styling styling{};
  std::string encoder = "libx264";
  std::string encoder_options{};  ///< libav's, as "crf=18:preset=slow", on top of default_x264_options.
  Warn warn = ignore_warning;
  MayReplace may_replace{};
  std::filesystem::path review{};  ///< If not empty, the spans to check go there at the end.

  std::function<void()> on_publish{};  ///< Is called, on any thread, just before the recording takes its name.
  std::stop_token stop{};              ///< Ends the waits for whoever reads a stream.
  std::shared_ptr<CameraDriver>
      camera_driver{};  ///< If set, it stands in for a virtual camera's, as in the benchmarks.
};

inline constexpr const char* default_x264_options = "preset=veryfast:crf=20";

struct RecordSummary {
  bool is_published = false;  ///< It has taken its name, and so has replaced any earlier file.
  std::int64_t frames = 0;
  std::int64_t dropped = 0;        ///< Only ever of a live source, when the encoder cannot keep up.
  FrameRanges to_check;            ///< The frames on which any target to hide is doubtful or missing.
  FrameRanges to_check_in_source;  ///< The same by the source's numbers, which need not start at 0.
  std::string times_to_check;      ///< The same in the recording's seconds, such as "2.9-5.1, 8.0-8.4".

  /// The warning for a person, if there are frames to check.
  [[nodiscard]] std::string to_check_text() const;
};

/// Draws and encodes on threads of its own, and adds the source's sound. The file plays even if finish() never runs.
class Recorder {
 public:
  /// An earlier file, and its review, stay until the new one plays. Throws InputError if the path, the encoder or its
  /// options are unusable.
  Recorder(const RecordOptions& options, const SourceInfo& source);
  /// Finishes, ignoring errors.
  ~Recorder();

  /// Before the first frame: where the targets were last surely seen, or else will first be.
  void start_from(const SurePlaces& places);

  /// Whom `follow` follows, for the frames that are written from now on. The rest of the framing stays as it was.
  void direct(const Framing& framing);

  /// Takes frames in order of time, from any starting point; the recording starts at the first one. Waits while the
  /// queue is full, unless the source is live. Throws Error if an earlier frame could not be written.
  /// The review lists those of `detections` that no cover lies on.
  void write(const Frame& frame, std::span<const Observation> tracks, MotionMarks marks = {},
             std::vector<KeyView> views = {}, std::span<const Detection> detections = {});

  /// Encodes what is queued and closes the file. Throws Error if any write failed, after reviewing what plays.
  /// Those of `targets` that no frame had count as missing from all. `document` is as for ReviewLog::spans.
  RecordSummary finish(std::span<const TargetId> targets = {}, const project::Document& document = {});

 private:
  class Worker;
  std::unique_ptr<Worker> worker_;
};

}  // namespace saccade
