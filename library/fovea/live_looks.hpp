#pragma once

#include <chrono>
#include <future>
#include <map>

#include "core/fovea/fovea.hpp"
#include "fovea/tracker_pair.hpp"

namespace saccade::fovea {

/// Runs the fovea on a thread of its own, for a source that does not wait. A look that ends within its frame's time
/// counts as usual. During a slower one the fast tracker's tracks stand, and carry the last masks along.
class LiveLooks {
 public:
  using Seconds = std::chrono::duration<double>;

  LiveLooks(Fovea& fovea, FastTracker& fast, Seconds frame_time)
      : fovea_(fovea), fast_(fast), frame_time_(frame_time) {}

  /// As Fovea's, on the fast tracker's frame.
  void update(std::span<Track> tracks);

  /// Waits for a look that is under way. Until then, nothing else may use the fovea.
  void settle();
  [[nodiscard]] bool busy() const { return look_.valid(); }

  /// As Fovea's, once settled. Learning a target takes as long as a look, so unless progress is shown it holds up no
  /// frame either.
  void start(std::span<const TargetStart> targets);
  void remove(TargetId id);

  [[nodiscard]] bool holds(TargetId id) const { return seen_.contains(id); }
  [[nodiscard]] bool full() const { return std::ssize(seen_) == max_outlined; }

  [[nodiscard]] const Mask& mask(TargetId id) const { return seen_.at(id).carried; }

  /// From the start of the last whole look to that of the next.
  [[nodiscard]] int frames_a_look() const { return frames_a_look_; }

 private:
  struct Seen {
    Box fast;  ///< The fast tracker's box on the frame of the mask.
    Mask mask;
    Mask carried;
  };

  void copy_frame();
  void begin(std::span<const Track> tracks);

  Fovea& fovea_;
  FastTracker& fast_;
  Seconds frame_time_;
  Seconds last_duration_{};
  int frames_since_begun_ = 0;
  int frames_a_look_ = 1;
  std::map<TargetId, Seen> seen_;
  std::vector<Track> before_;  ///< The fast tracker's tracks of the frame that is looked at,
  std::vector<Track> after_;   ///< and the arbiter's.
  std::vector<TargetBox> redirections_;
  std::future<Seconds> look_;  ///< Last, so that its thread ends before the rest goes.
};

}  // namespace saccade::fovea
