#pragma once

#include <map>

#include "io/frame_ranges.hpp"
#include "run/sinks/sink.hpp"

namespace saccade {

struct TargetSummary {
  std::string label;
  std::int64_t frames = 0;
  std::int64_t uncertain_frames = 0;
  FrameRanges lost;
  bool is_found = false;
};

/// Counts what a person is told at the end of a run.
struct Summary final : Sink {
  std::int64_t frames = 0;
  std::int64_t last_frame = 0;
  std::map<TargetId, TargetSummary> targets;

  void add(const Frame& frame, std::span<const Observation> rows) override {
    ++frames;
    last_frame = frame.index;
    for (const Observation& row : rows) {
      TargetSummary& target = targets[row.id];
      if (target.frames++ == 0) target.label = label_of(row);
      target.is_found = row.is_found;
      if (row.state == TrackState::uncertain) ++target.uncertain_frames;
      if (row.state == TrackState::lost) target.lost.add(frame.index);
    }
  }
};

}  // namespace saccade
