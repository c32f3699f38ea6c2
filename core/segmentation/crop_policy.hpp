#pragma once

#include <optional>

#include "core/segmentation/spread_guard.hpp"

namespace saccade::segmentation {

/// The crop that the network gets for a target of this box, if it is scaled to `side` pixels.
[[nodiscard]] Box crop_round(const Box& box, FrameSize frame, int side);

/// What to do with a pass.
struct Verdict {
  bool seen = false;
  bool remember = false;
  bool push = false;    ///< The newest entry of the memory is kept beside this one, in place of the oldest.
  bool forget = false;  ///< The recent entries hold a double too.
};

/// One target's policy: which crop the network gets, which of its masks is the target, and what is remembered. A pass
/// calls aim(), merit() for each candidate, trim(), see() and redirection(). A frame without one calls aim() alone.
class CropPolicy {
 public:
  /// `outline` is the box round the first mask. Crops are scaled to `network_side` pixels.
  CropPolicy(const Box& drawn, const Box& outline, int network_side);

  /// Takes the fast tracker's result, and returns the crop.
  [[nodiscard]] Box aim(const Track& fast, FrameSize frame);

  /// Of the candidates, the one with the most is taken.
  [[nodiscard]] float merit(const Box& outline, float quality) const;
  /// What no outline of this quality exceeds.
  [[nodiscard]] float most_merit(float quality) const { return merit(outline_, quality); }

  /// Cuts from the chosen mask what it has spread over.
  void trim(Outline& outline, float quality, bool crowded) {
    if (!unseen()) guard_.trim(outline, quality, outline_, frames_since_pass_ > 1, crowded);
  }

  [[nodiscard]] Verdict see(const MaskMeasurement& measurement);

  /// Where the fast tracker should go on from, if it has gone astray.
  [[nodiscard]] std::optional<Box> redirection();

  /// People rarely draw the tight box. This is the one that lies to an outline as theirs did to the first.
  [[nodiscard]] Box as_drawn(const Box& outline) const;

  [[nodiscard]] bool unseen() const { return unseen_ > 0; }
  [[nodiscard]] bool together() const { return together_; }

 private:
  /// A mask that has come back far off may be a thing that was always there. Once remembered, it would confirm itself,
  /// so it must first convince the memory as it was. If it fails, the search goes on from this.
  struct Trial {
    int unseen;
    tracking::Vec2 seen_at;
  };

  /// The inverse of as_drawn().
  [[nodiscard]] Box as_outline(const Box& drawn) const;
  [[nodiscard]] bool is_small() const;
  /// The frames that this pass counts for.
  [[nodiscard]] int pass_weight() const;
  [[nodiscard]] bool believes(const MaskMeasurement& measurement, float agreement) const;
  /// Starts, keeps or ends the trial for a mask that is believed.
  void try_return(const MaskMeasurement& measurement, float agreement);
  [[nodiscard]] bool is_worth_remembering(const MaskMeasurement& measurement) const;

  int network_side_;
  Box fit_;      ///< The drawn box's offset and size, in the first outline's sides.
  Box outline_;  ///< The last one seen, moved on to this frame.
  Track fast_;
  SpreadGuard guard_;
  float crop_side_;
  float usual_box_area_;
  tracking::Vec2 seen_at_;
  tracking::Vec2 velocity_{};
  std::optional<Trial> trial_;
  int unseen_ = 0;    ///< Passes in a row.
  int astray_ = 0;    ///< Passes in a row on which the mask was good, and the fast tracker elsewhere.
  int clinging_ = 0;  ///< Passes in a row on which the mask was faint, and a sure fast tracker elsewhere.
  int unpushed_ = 0;  ///< What the masks since the last push count for.
  int frames_since_pass_ = 0;
  int frames_since_seen_ = 0;
  bool vouched_ = true;   ///< Whether the fast tracker has agreed since the target was last long unseen.
  bool together_ = true;  ///< Whether both trackers were on the same thing when it was last seen.
};

}  // namespace saccade::segmentation
