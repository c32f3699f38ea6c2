#pragma once

#include "document/review.hpp"
#include "media/recorder.hpp"

namespace saccade {

/// Notes the frames of a recording on which somebody whom it hides may be uncovered, and writes them as CSV.
class ReviewFile {
 public:
  /// Throws InputError if `options.review` is given and cannot be written.
  ReviewFile(const RecordOptions& options, const SourceInfo& source, double fps);

  void add(const Frame& frame, std::span<const Observation> tracks, std::span<const Detection> detections);

  /// For when the recording replaces the one that an earlier review was of.
  void withdraw_earlier();

  /// Fills in the summary's frames to check. `targets` and `document` are as for Recorder::finish. The file is written
  /// if the summary says that the recording has its name.
  void finish(std::span<const TargetId> targets, const project::Document& document, RecordSummary& summary);

 private:
  struct Stamp {
    std::int64_t index;
    double time_s;
  };

  bool hides_;
  double interval_s_;
  std::optional<OutputFile> file_;
  ReviewLog log_;
  std::vector<Stamp> stamps_;
};

}  // namespace saccade
