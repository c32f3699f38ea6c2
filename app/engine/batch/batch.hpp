#pragma once

#include <vector>

#include "common/named_track.hpp"
#include "engine/batch/clip.hpp"
#include "engine/driver.hpp"

namespace saccade {

/// Takes each frame with the targets that have started by then, in order of id.
using RowSink = std::function<void(const Frame&, std::span<const NamedTrack>)>;

/// Tracks given targets through a clip. A target's id is its place in the list. It starts on its frame with the given
/// box, after that frame's update of the earlier ones.
class Batch {
 public:
  /// Throws InputError, naming the box, if one is outside the picture or known to be outside the clip.
  Batch(Clip& clip, std::vector<TargetRequest> targets, Warn warn);

  /// Leaves out the frames before the first target's.
  void skip_lead_in();

  /// Gives the rows their angles, which costs a wait for the GPU on every frame.
  void keep_angles() { keeps_angles_ = true; }

  /// Throws InputError if the clip ends before a target starts.
  void run(Driver& driver, const RowSink& sink, const KeepGoing& keep_going);

 private:
  void start_due(Driver& driver, const Frame& frame);
  [[nodiscard]] bool outlines_at_once(const Driver& driver) const;
  [[nodiscard]] Selection select(Driver& driver, const Frame& frame, TargetId id) const;
  void start(Driver& driver, const Frame& frame, std::span<const TargetStart> targets) const;
  void warn_of_twin(TargetId id, const Mask& mask) const;
  [[nodiscard]] std::string subject(TargetId id) const;

  Clip& clip_;
  std::vector<TargetRequest> targets_;
  Warn warn_;
  std::vector<TargetId> waiting_;
  std::vector<NamedTrack> rows_;
  bool keeps_angles_ = false;
};

/// The demo scene's own targets, starting on this frame.
[[nodiscard]] std::vector<TargetRequest> demo_targets(std::int64_t frame);

}  // namespace saccade
