#pragma once

#include <optional>
#include <saccade/detection.hpp>
#include <saccade/image.hpp>
#include <span>
#include <vector>

#include "core/segmentation/interlude.hpp"

// What the pipeline is told of a detector's work, and what it then learns of earlier frames.
namespace saccade::finding {

/// How soon a new target is believed.
enum class Haste : std::uint8_t {
  none,     ///< Once it has lasted.
  glimpse,  ///< For a cover, which must not miss a glimpse: on one clear detection, or on two.
  at_once,  ///< For a cover that cannot be mended in hindsight: on any detection.
};

/// A detector has run on a frame. No detections means that it saw nothing there.
struct Report {
  std::span<const Detection> detections;
  TargetId next_id = 0;              ///< Targets that are confirmed get the ids from this one on.
  std::optional<float> min_score{};  ///< To start a target. Without it, the scores so far decide.
  Haste haste = Haste::none;
  std::span<const Box> drawn{};  ///< Those of drawn targets that the pipeline is yet to be given.
  bool lacks_time = false;       ///< The whole video is too short for a probation, so a clear detection must do.
};

struct Ending {
  TargetId id = 0;
  int frames_ago = 0;  ///< Of its last frame. The tracks that it had after that were of nothing.
  int unseen = 0;      ///< The frames since its last detection.
};

/// A target has been detected after frames on which nothing had seen it, so that tracking back may find it there.
struct Arrival {
  TargetId id = 0;
  int frames_ago = 0;  ///< Of that detection.
  int unseen = 0;      ///< How many frames before it are worth a look.
};

struct Hindsight {
  /// Tracks for earlier frames, which may have had none: those of a probation, and those between two detections.
  std::vector<segmentation::Revision> revisions;
  std::vector<Ending> endings;  ///< Such a target may come back under its id.
  std::vector<Arrival> arrivals;
  bool lacked_room = false;  ///< A detection started nothing, since max_targets were being tracked.
};

/// The part of a box in the picture, if that is large enough to track.
[[nodiscard]] std::optional<Box> trackable_part(const Box& box, const Box& picture);

[[nodiscard]] bool is_at_edge(const Box& box, const Box& picture);

/// Throws InputError unless there are at most max_detections, all finite and none of negative size.
void check_detections(std::span<const Detection> detections);

}  // namespace saccade::finding
