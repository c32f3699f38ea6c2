#pragma once

#include <map>
#include <saccade/settings.hpp>
#include <set>
#include <string>
#include <vector>

#include "common/camera_frame.hpp"
#include "common/cover.hpp"
#include "common/prompt.hpp"
#include "common/video_look.hpp"
#include "formats/project/frame_map.hpp"
#include "formats/track_writer.hpp"

namespace saccade::project {

/// Where a target is on one frame.
struct Row {
  double time_s = 0;
  Box box;
  float confidence = 1;
  TrackState state = TrackState::tracking;
  PackedMask mask{};
  float angle = 0;  ///< As NamedTrack's.
  std::optional<SecondOpinion> second{};

  friend bool operator==(const Row&, const Row&) = default;
};

/// What the person said about a frame: the target is in this row's box, or it is absent until the next keyframe.
enum class Keyframe : std::uint8_t { box, absent };

struct Target {
  std::string name;
  std::map<int, Keyframe> keyframes;
  FrameMap<Row> rows;
  std::map<int, Prompt> prompts{};  ///< Of the keyframes that were pointed at, not drawn.

  /// An absence lasts until the next keyframe, or the first row that has been tracked backwards from that.
  [[nodiscard]] bool absent_at(int frame) const;

  /// The last frame before the first keyframe after `frame`.
  [[nodiscard]] int stretch_end(int frame) const;

  [[nodiscard]] bool has_keyframe_beyond(int frame, int direction) const;

  /// Whether tracking may carry the target from one frame to the other: it has a row on the first, and the person has
  /// said nothing about the second. Going backwards, it may enter an absence, whose end was only implied.
  [[nodiscard]] bool can_step(int from, int to) const;

  /// The nearest frame on which the target was surely seen, going back against `direction` from `frame`.
  [[nodiscard]] std::optional<int> last_seen(int frame, int direction) const;
};

/// The in and out points, both included.
struct Range {
  int first = 0;
  int last = last_frame;

  friend auto operator<=>(const Range&, const Range&) = default;
};

using CameraLog = FrameMap<CameraFrame>;

/// What the commands of a project have led to. Copies are cheap.
struct Document {
  std::map<TargetId, Target> targets;
  Tuning tuning;
  Range range;
  Measuring measuring{};
  CameraLog camera{};  ///< As far as it has been read off the pixels.
  bool fovea = false;
  VideoLook look{};
  std::set<std::pair<TargetId, Range>> ticked{};  ///< The spans that the person has looked at.

  [[nodiscard]] const Target* find(std::optional<TargetId> id) const;
  [[nodiscard]] const Row* row(std::optional<TargetId> id, int frame) const;
  [[nodiscard]] std::vector<NamedTrack> tracks_at(int frame) const;

  /// Where each target was last surely seen by this frame, or else will first be.
  [[nodiscard]] SurePlaces sure_places(int frame) const;

  /// The first frame at or after `frame` on which any target has a row.
  [[nodiscard]] std::optional<int> first_row_from(int frame) const;

  /// The first frame of the nearest stretch after `frame` (before it, if `direction` is -1) in which a target is
  /// uncertain or lost, and that target.
  [[nodiscard]] std::optional<std::pair<int, TargetId>> next_doubt(int frame, int direction) const;
};

/// The target's name, or else "target ID".
[[nodiscard]] std::string label_of(TargetId id, const Target& target);

}  // namespace saccade::project
