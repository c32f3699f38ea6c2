#pragma once

#include "core/maths/vectors.hpp"
#include "library/finding/parameters.hpp"
#include "library/finding/sieve.hpp"

namespace saccade::finding {

/// What is known of one found target. Two things say where it is between detections: its tracker, and its course.
///
/// It is on probation until it has an id, and is established once its detections have lasted. The two coincide unless
/// the reports are in haste.
class Member {
 public:
  Member(TargetId id, const Sighting& first);

  /// Begins a frame, with the tracker's word on it unless the target has ended.
  void advance(const std::optional<Track>& carried);

  /// How well the sighting suits it; 0 if it cannot be of this target.
  [[nodiscard]] float affinity(const Sighting& sighting) const;
  /// The same for the idea that `newcomer` is this target again.
  [[nodiscard]] float kinship(const Member& newcomer) const;

  /// Returns whether the tracker has strayed, and must start afresh on box().
  bool see(const Sighting& sighting, Hindsight& hindsight);
  /// The detector has not seen it. `taken` are the boxes of those that it has.
  void miss(std::span<const Box> taken);
  /// Ends a frame.
  void conclude(const Box& picture);

  /// Gives it a lasting id, which is that of `former` if it has come back. Its tracker must start
  /// afresh on box().
  void confirm(TargetId id, const Member* former, const Box& picture, Hindsight& hindsight);

  [[nodiscard]] bool is_on_probation() const { return id() < 0; }
  [[nodiscard]] bool is_established() const { return is_established_; }
  /// Whether this frame's detection ends its probation.
  [[nodiscard]] bool has_passed(Haste haste) const;
  /// Whether a probation has failed, or a target has gone.
  [[nodiscard]] bool is_over() const;

  [[nodiscard]] TargetId id() const { return track_.id; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Track& track() const { return track_; }
  [[nodiscard]] const Box& box() const { return box_; }
  /// The frames since its last detection, and since that or its tracker last saw it.
  [[nodiscard]] int unseen() const { return unseen_; }
  [[nodiscard]] int lost_for() const { return lost_for_; }

 private:
  /// Where a target that has no id yet was first seen.
  [[nodiscard]] const Box& first_box() const { return recent_.empty() ? box_ : recent_.front().box; }
  [[nodiscard]] Box course_after(int frames) const;
  /// Where the tracker has taken box(), unless it has lost the target.
  [[nodiscard]] std::optional<Box> followed() const;
  [[nodiscard]] Box expected() const;
  void revise(const Box& before, const Box& expected, Hindsight& hindsight);
  void note_arrival(Hindsight& hindsight) const;
  [[nodiscard]] bool has_lasted() const;

  Track track_;
  std::string name_;
  Box box_;                       ///< At its last detection, smoothed.
  Box anchor_;                    ///< The tracker's box on that frame.
  tracking::Vec2 velocity_{};     ///< In pixels a frame.
  std::optional<Track> carried_;  ///< The tracker's, on this frame.
  Signature signature_;
  std::vector<Track> recent_;  ///< Its tracks since the last detection, or on probation all.

  int age_ = 0;
  int unseen_ = 0;
  int lost_for_ = 0;
  int misses_ = 0;  ///< In a row.
  int reports_ = 1;
  int sure_hits_ = 1;
  int unseen_before_ = parameters::unseen_frames;  ///< The frames without a detection before its first.
  bool is_for_cover_;
  bool is_credible_;  ///< Its detections would do for a cover.
  bool is_established_ = false;
  bool is_hidden_ = false;  ///< Its tracker has been on another's detection since it was last seen.
};

}  // namespace saccade::finding
