#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "library/diagnostics.hpp"

namespace saccade::workbench {

/// A tracker and the document's targets that it is carrying, all from the same frame in the same direction.
class Crew {
 public:
  /// The tracker is made when the first target joins.
  explicit Crew(const Settings& settings) : settings_(settings) {}

  [[nodiscard]] bool empty() const { return members_.empty(); }
  [[nodiscard]] bool holds(TargetId target) const { return members_.contains(target); }
  [[nodiscard]] int frame() const { return frame_; }
  [[nodiscard]] bool stands_at(int frame, int direction) const {
    return !empty() && frame_ == frame && direction_ == direction;
  }

  /// Drops every member, and stands at `frame`.
  void move_to(int frame, int direction);

  /// False if the box has too little texture to follow.
  bool add(TargetId target, const Image& image, const Box& box);
  void drop_if(const std::function<bool(TargetId)>& leaves);

  /// Moves on to `frame`. The tracks carry the document's ids.
  std::vector<Track> update(const Image& image, int frame);

  void tune(const Tuning& tuning);
  void time_stages(bool on) { timed_ = on; }

  /// The views last until the crew's next call.
  [[nodiscard]] Inspection inspect(TargetId target);
  [[nodiscard]] std::vector<StageTime> stage_times();

 private:
  Settings settings_;
  std::optional<Tracker> tracker_;
  std::map<TargetId, TargetId> members_;  ///< From the document's id to the tracker's.
  int frame_ = 0;
  int direction_ = 1;
  bool timed_ = false;
};

}  // namespace saccade::workbench
