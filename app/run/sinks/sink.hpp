#pragma once

#include "formats/project/project.hpp"
#include "measure/measurements.hpp"
#include "media/source.hpp"

namespace saccade {

/// How a run has ended, whether it was complete, was stopped or failed.
struct RunEnd {
  const project::Project& project;
  std::span<const TargetId> targets;  ///< All that it was to have, also those that no frame had.
  bool video_goes_on = false;         ///< The source has frames after the last one that was added.
  bool replaces = true;               ///< It has come far enough for earlier files to give way.
  const measure::Measurements* measurements = nullptr;
};

/// Takes a run's observations. It only reads them, so no sink changes a row, and it learns of a target when that comes.
class Sink {
 public:
  virtual ~Sink() = default;

  /// Whether it takes the frames that have no observation too. If no sink does, those may be left out, and the others
  /// have their pictures only in a single pass.
  [[nodiscard]] virtual bool needs_every_frame() const { return false; }
  /// Whether finish() reads the rows of the project. If no sink does, a single pass forgets them, and so takes no more
  /// memory as it goes on.
  [[nodiscard]] virtual bool needs_all_rows() const { return false; }
  /// Whether it asks for the close-up of each of this target's rows, so that those are worth making ahead.
  [[nodiscard]] virtual bool needs_close_ups(TargetId /*id*/) const { return false; }

  /// Takes each frame once, in order, with its observations in order of id.
  virtual void add(const Frame& /*frame*/, std::span<const Observation> /*rows*/) {}
  /// There must be a row, which gives the frame's time.
  void add_without_picture(int frame, std::span<const Observation> rows) {
    add({{}, frame, rows.front().time_s, {}}, rows);
  }
  /// Completes the output.
  virtual void finish(const RunEnd& /*end*/) {}
};

}  // namespace saccade
