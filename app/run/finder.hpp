#pragma once

#include "document/commands.hpp"
#include "run/tracking_back.hpp"

namespace saccade::project {

/// One pass of finding targets: it puts what a pipeline makes of detections into a document, and tracks back from them.
class Finder {
 public:
  /// No step changes a row that is older than this many frames.
  static constexpr int longest_hindsight = 512;

  /// The pass begins on frame `first`, and has `frames` keep what it may go back to. `terms` has no rows.
  Finder(const Settings& settings, Detect terms, int first, FrameStore& frames);

  /// How many frames a target is tracked back from the one that the pass has reached.
  [[nodiscard]] static int reach_in(const SourceInfo& source);

  /// Takes the found targets' rows from the step into `frame`, and its hindsight. Steps must be on consecutive frames.
  void store(const Pipeline& pipeline, const Frame& frame, FrameStore& frames, Document& document);

 private:
  void revise(std::span<const segmentation::Revision> revisions, int now, Document& document) const;
  void extend_back(std::span<const finding::Arrival> arrivals, int now, FrameStore& frames, Document& document);

  Settings settings_;
  Detect terms_;
  int first_;
  int reach_;
  std::deque<double> times_;           ///< Of the latest frames, for the rows that come in hindsight.
  std::map<TargetId, int> last_rows_;  ///< The last frame of each target that has had a row within reach.
  std::optional<Pipeline> backwards_;
};

}  // namespace saccade::project
