#pragma once

#include <functional>

#include "library/diagnostics.hpp"
#include "media/frame.hpp"

namespace saccade {

/// The one way from a frame to rows. A batch run, a project and an evaluation all take it, and differ only in which
/// frames they bring and where the rows go. Targets keep the caller's ids, and a frame is uploaded once however many
/// calls it takes.
class Driver {
 public:
  explicit Driver(const Settings& settings) : tracker_(settings) {}

  /// Adds the targets, and returns those whose boxes have too little texture to follow.
  std::vector<TargetId> start(const Frame& frame, std::span<const TargetBox> targets);

  /// Finds every target in the next frame. The rows are in order of id, and last until the next call.
  std::span<const Track> step(const Frame& frame);

  void drop_if(const std::function<bool(TargetId)>& leaves);
  void tune(const Tuning& tuning) { tracker_.configure(tuning, tracker_.ablation()); }

  [[nodiscard]] bool empty() const { return tracker_.ids().empty(); }
  [[nodiscard]] bool holds(TargetId id) const { return tracker_.holds(id); }
  [[nodiscard]] Backend backend() const { return tracker_.settings().backend; }
  [[nodiscard]] Diagnostics diagnostics() { return Diagnostics(tracker_); }

 private:
  void load(const Frame& frame);

  Frame loaded_;  ///< It keeps the pixels, so that no other frame can be mistaken for it.
  FastTracker tracker_;
};

}  // namespace saccade
