#pragma once

#include <saccade/mask.hpp>
#include <saccade/track.hpp>
#include <vector>

#include "core/segmentation/arbiter.hpp"
#include "core/segmentation/outline.hpp"

namespace saccade::segmentation {

/// The most frames that a pass corrects with hindsight.
inline constexpr int hindsight_frames = 16;

/// A better track for a frame that has had one already.
struct Revision {
  int frames_ago = 0;
  Track track;
};

/// What a pass has made of the fast track.
struct Finding {
  Track fast;
  Track shown;
  bool seen = true;
  bool agreed = true;  ///< The two trackers were on the same thing.
  bool crowded = false;
};

/// One target's frames from one pass to the next, on which the fast tracker carries the pass's correction along.
class Interlude {
 public:
  Interlude(const Box& first, Mask mask);

  /// How much the target needs a pass on this frame. From 1 on, one is due.
  [[nodiscard]] float need(const Track& fast) const;

  /// Whether the frame can do without a pass, given that another track is sure of this box.
  [[nodiscard]] bool is_corroborated(const Track& fast, const Box& other) const;

  /// The track of a frame without a pass.
  [[nodiscard]] Track carry(const Track& fast, FrameSize frame);

  /// Starts anew from a pass, and adds that pass's hindsight to `revisions`. It swaps `mask` for its last one.
  void end(const Finding& found, Mask& mask, std::vector<Revision>& revisions);
  /// The fast tracker has been put onto this box.
  void redirect(const Box& box);

  /// It judges the frames with a pass and those between alike, so that there is one machine of states.
  [[nodiscard]] Arbiter& arbiter() { return arbiter_; }
  [[nodiscard]] bool is_at_pass() const { return idle_ == 0; }
  /// The last pass's, moved as the box has moved since. Empty while the target is not seen.
  [[nodiscard]] const Mask& mask() const { return is_at_pass() ? mask_ : carried_mask_; }

 private:
  /// The frames from pass to pass, if all were like this one.
  [[nodiscard]] float interval(const Track& fast) const;
  [[nodiscard]] Box corrected(const Box& fast) const;

  Arbiter arbiter_;
  Finding last_;
  Mask mask_;
  Mask carried_mask_;
  bool may_be_crossing_ = false;
  int passes_ = 0;
  int idle_ = 0;
  int frames_unseen_ = 0;
  float need_ = 0;
  Box before_ = last_.fast.box;  ///< The fast tracker's on the frame before.
  float surprise_;               ///< The overlap that carrying has lately lost by the next pass.
  std::vector<Track> carried_;   ///< Of the last frames, up to hindsight_frames.
};

}  // namespace saccade::segmentation
