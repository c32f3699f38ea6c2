#pragma once

#include "library/finding/member.hpp"

namespace saccade::finding {

/// What the trackers must do before the next frame, in this order.
struct Orders {
  std::vector<TargetId> ends;
  std::vector<Track> starts;  ///< Each is new, or starts afresh.
};

/// Decides from detections which targets there are: it starts them on probation, confirms them, ends them, and knows
/// them when they come back. It tracks nothing itself. Targets on probation have ids below 0.
class Roster {
 public:
  /// Begins a frame. `carried` holds the trackers' tracks of it, in order of id.
  void advance(std::span<const Track> carried);
  /// For a frame on which the detector has run. `drawn` are the other targets' boxes, and `room` is how many more the
  /// trackers can take.
  void take(const Report& report, tracking::Engine& frame, const Box& picture, std::span<const Box> drawn, int room);
  /// Ends the frame.
  [[nodiscard]] const Orders& conclude(const Box& picture);

  /// Leaves a target to the caller.
  void forget(TargetId id);

  /// Null unless the target is a found one that is being tracked.
  [[nodiscard]] const Member* find(TargetId id) const;
  [[nodiscard]] std::span<const Member> members() const { return members_; }
  [[nodiscard]] const Hindsight& hindsight() const { return hindsight_; }

 private:
  /// Gives free sightings to the members that are yet unseen, of the pairs that `suits` allows.
  void match(std::vector<Sighting>& free, bool (*suits)(const Member&, const Sighting&));
  void confirm_passed(Haste haste, TargetId& next_id, const Box& picture);
  /// Gives a newcomer the id of the target that it is, or else the next.
  void admit(Member newcomer, TargetId& next_id, const Box& picture);
  void end_gone();
  /// Takes a member out of the trackers.
  void dismiss(const Member& member);

  Sieve sieve_;
  Thumbnail thumbnail_;
  std::vector<Member> members_;
  std::vector<Member> departed_;  ///< Those that have ended lately.
  Orders orders_;
  Hindsight hindsight_;
};

}  // namespace saccade::finding
