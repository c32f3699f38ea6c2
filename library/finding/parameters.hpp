#pragma once

// The constants of finding targets. Times are in frames, and a size is the square root of a box's area.
namespace saccade::finding::parameters {

// Scores.
inline constexpr float plausible_score = 0.5F;  ///< The least bar for starting a target, unless the caller sets one.
inline constexpr float highest_bar = 0.98F;
inline constexpr float clear_score = 0.7F;  ///< The least for which a cover believes a single detection.
/// The bar lies below 1 by this times the square of the median score's distance from 1.
inline constexpr float doubt_factor = 20.0F;
/// The least score that keeps a target going lies this many times as far below 1 as the bar,
inline constexpr float weak_factor = 2.0F;
inline constexpr float weak_share = 0.5F;    ///< and is at least this share of it.
inline constexpr float twin_overlap = 0.7F;  ///< Two detections that overlap by more are of one thing.

// Matching.
inline constexpr float drawn_overlap = 0.4F;  ///< From this, a detection is of a drawn target.
inline constexpr float least_overlap = 0.2F;
inline constexpr float weak_overlap = 0.5F;         ///< For a detection below the bar.
inline constexpr float other_class_overlap = 0.6F;  ///< Detectors waver between classes such as car and truck.
inline constexpr float tracker_weight = 0.5F;       ///< Of the tracker's box against the course.
inline constexpr float likeness_weight = 3.0F;
inline constexpr float height_weight = 0.5F;  ///< Heights change less than widths, as limbs swing and others pass.
inline constexpr float usual_likeness = 0.8F;
inline constexpr float recency_weight = 0.01F;  ///< What each miss costs a target's claim.
/// A target that has been detected once has no course yet, so boxes grow by this share each frame when it is matched,
inline constexpr float first_slack = 0.3F;
inline constexpr float most_slack = 1.5F;  ///< up to this.

// Learning.
inline constexpr float place_gain = 0.5F;
inline constexpr float size_gain = 0.25F;
inline constexpr float velocity_gain = 0.1F;
inline constexpr float signature_rate = 0.1F;
inline constexpr float strayed_overlap = 0.5F;  ///< Below this, the tracker starts afresh on the detection.

// Starting.
inline constexpr int probation_frames = 8;
inline constexpr int probation_misses = 2;
inline constexpr int longest_probation = 90;
inline constexpr float sure_share = 0.7F;  ///< Of a probation's reports, those in which it must reach the bar.
inline constexpr int ample_hits = 16;  ///< So many do whatever the share, since a detector may often miss a true thing.
inline constexpr int glimpse_frames = 3;  ///< A cover believes two detections that lie so far apart.
inline constexpr int glimpse_reach = 10;  ///< How far a target is tracked back until it is established.

// Ending.
inline constexpr float taken_share = 0.5F;  ///< A tracker with more of its box on another's detection proves nothing.
inline constexpr int lost_frames = 30;      ///< A target that neither the detector nor its tracker sees then ends,
inline constexpr int unseen_frames = 90;    ///< and so does one that only its tracker sees.

// Tracking back, which goes as far as unseen_frames.
inline constexpr int doubtful_frames = 5;              ///< It ends after so many in a row,
inline constexpr float taken_overlap = 0.5F;           ///< or where it overlaps another target by so much.
inline constexpr float overruling_confidence = 0.85F;  ///< What the tracker needs where the detector has seen nothing.

// Coming back.
inline constexpr int memory_frames = 90;
inline constexpr float return_likeness = 0.7F;
inline constexpr float return_reach = 0.6F;   ///< In sizes, from its last place or where its course leads.
inline constexpr float return_drift = 0.02F;  ///< What each frame adds to that.
inline constexpr float return_growth = 1.6F;  ///< How much its height may have changed.
inline constexpr int course_frames = 20;      ///< How long a course is believed.
inline constexpr int bridged_frames = 90;     ///< The longest gap that gets tracks in hindsight.

}  // namespace saccade::finding::parameters
