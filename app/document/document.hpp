#pragma once

#include <map>
#include <saccade/detection.hpp>
#include <saccade/settings.hpp>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/prompt.hpp"
#include "core/segmentation/schedule.hpp"
#include "document/camera_frame.hpp"
#include "document/cover.hpp"
#include "document/frame_map.hpp"
#include "document/measuring.hpp"
#include "document/styling.hpp"

namespace saccade::project {

inline constexpr std::size_t max_name_bytes = 256;
inline constexpr TargetId max_target_id = 1'000'000;
inline constexpr TargetId no_target = -1;

/// What the person said about a frame: the target is where this row says, or it is absent until the next keyframe.
enum class Keyframe : std::uint8_t { box, absent };

struct Target {
  std::string name;
  std::map<int, Keyframe> keyframes;
  FrameMap<Observation> rows;
  std::map<int, Prompt> prompts{};  ///< The clicks of each keyframe that was pointed at, not drawn.
  /// Detections have started and ended it, and nothing else tracks it. A keyframe that is placed makes it a drawn one.
  bool is_found = false;

  /// A row that it has, as it is handed out.
  [[nodiscard]] Observation observation_at(int frame) const;

  /// That of all its rows.
  [[nodiscard]] TargetKind kind() const;
  /// Whether it is a quad or a marker, which is always matched against a keyframe.
  [[nodiscard]] bool is_surface() const { return kind() != TargetKind::box; }
  /// Whether it may have a correction to spread over the rows before that.
  [[nodiscard]] bool is_spread() const { return is_surface() && keyframes.size() > 1; }

  /// Whether any keyframe says where it is.
  [[nodiscard]] bool has_box() const;

  /// An absence lasts until the next keyframe, or the first row that has been tracked backwards from that.
  [[nodiscard]] bool absent_at(int frame) const;

  /// The last frame before the first keyframe after `frame`.
  [[nodiscard]] int stretch_end(int frame) const;

  [[nodiscard]] bool has_keyframe_beyond(int frame, int direction) const;

  /// The keyframe that a track in this direction has come from, or else the nearest ahead of it. Absences do not count.
  [[nodiscard]] std::optional<int> keyframe_behind(int frame, int direction) const;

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

/// Whether a detector finds targets as the frames come, and if so whether it has reported.
enum class Watch : std::uint8_t { none, starting, running };

/// What the commands of a project have led to. Copies are cheap.
struct Document {
  std::map<TargetId, Target> targets;
  Tuning tuning;
  Range range;
  Measuring measuring{};
  CameraLog camera{};  ///< As far as it has been read off the pixels.
  bool fovea = false;
  Schedule schedule = Schedule::every_frame;  ///< Of the fovea.
  Styling styling{};
  std::set<std::pair<TargetId, Range>> ticked{};  ///< The spans that the person has looked at.
  FrameMap<std::vector<Detection>> detections{};  ///< Those that a cover should lie on.
  Watch watch = Watch::none;                      ///< It is not saved.

  /// Whether a picture would show those whom the detector is yet to find for a cover.
  [[nodiscard]] bool lacks_covers() const { return watch == Watch::starting && styling.hides_new_targets(); }
  /// Whether the fovea runs, but not on every frame for every box.
  [[nodiscard]] bool is_sparse() const;
  /// Whether it has max_targets that are not found ones.
  [[nodiscard]] bool is_full() const;
  [[nodiscard]] std::vector<TargetId> ids() const;
  [[nodiscard]] const Target* find(std::optional<TargetId> id) const;
  [[nodiscard]] const Observation* row(std::optional<TargetId> id, int frame) const;
  /// Adds those that reach `min_score`, or else are likelier true than not.
  void keep_detections(int frame, std::span<const Detection> reported, std::optional<float> min_score);
  [[nodiscard]] std::span<const Detection> detections_at(int frame) const;
  /// In order of id, with their names and the sides of their keyframes.
  [[nodiscard]] std::vector<Observation> observations_at(int frame) const;

  /// Where each target was last surely seen by this frame, or else will first be.
  [[nodiscard]] SurePlaces sure_places(int frame) const;

  /// The first frame at or after `frame` on which any target has a row.
  [[nodiscard]] std::optional<int> first_row_from(int frame) const;

  /// The first frame of the nearest stretch after `frame` (before it, if `direction` is -1) in which a target is
  /// uncertain or lost, and that target.
  [[nodiscard]] std::optional<std::pair<int, TargetId>> next_doubt(int frame, int direction) const;
};

/// The found targets that have one of these names.
[[nodiscard]] std::vector<TargetId> found_as(const Document& document, std::span<const std::string> classes);

/// The target's name, or else "target ID". Found targets share names, so theirs have the id too.
[[nodiscard]] std::string label_of(TargetId id, const Target& target);

}  // namespace saccade::project
