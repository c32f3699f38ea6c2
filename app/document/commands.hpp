#pragma once

#include <saccade/detection.hpp>
#include <variant>

#include "core/model_id.hpp"
#include "document/document.hpp"

// Everything that changes a document. The same commands in the same order give the same rows on the same backend.
namespace saccade::project {

/// Makes a keyframe, and the target too if it is new. The rows up to the next keyframe are forgotten, and for a
/// quad or a marker on a file, those back to the keyframe before.
struct Place {
  TargetId target = 0;
  int frame = 0;
  Geometry geometry;   ///< Without a turn, which comes from the rows before.
  std::string name{};  ///< The name that the target gets if this command makes it.
  PackedMask mask{};   ///< In place of the outline that the fovea would find. A project does not store it.
};

/// As Place, with the box round what the fovea makes of a prompt. It needs UseFovea.
struct Select {
  TargetId target = 0;
  int frame = 0;
  Prompt prompt;
  std::string name{};
};

/// The target has no rows from this frame to its next keyframe.
struct MarkAbsent {
  TargetId target = 0;
  int frame = 0;
};

/// This is the target's last frame.
struct End {
  TargetId target = 0;
  int frame = 0;
};

struct RemoveKeyframe {
  TargetId target = 0;
  int frame = 0;
};

struct Rename {
  TargetId target = 0;
  std::string name;
};

struct Delete {
  TargetId target = 0;
};

/// This is the target's first frame.
struct Start {
  TargetId target = 0;
  int frame = 0;
};

/// The target takes the rows of `other`, which goes.
struct Merge {
  TargetId target = 0;
  TargetId other = 0;
};

/// The target's track from this frame on becomes that of `other`, which is new.
struct Split {
  TargetId target = 0;
  int frame = 0;
  TargetId other = 0;
};

/// The two exchange their tracks from this frame on.
struct Swap {
  TargetId target = 0;
  int frame = 0;
  TargetId other = 0;
};

struct SetMeasuring {
  Measuring measuring;
};

/// Undo and Redo act on the edits that are declared above them.
struct Undo {};
struct Redo {};

struct Tune {
  Tuning tuning;
};

struct SetRange {
  Range range;
};

/// Applies to what is placed and tracked afterwards. A project starts without the fovea.
struct UseFovea {
  bool on = true;
  std::optional<ModelId> model{};  ///< The one that ran, which the executor fills in. Older projects do not say.
  Schedule schedule = Schedule::every_frame;
};

/// Tracks frame by frame, in either direction.
struct Follow {
  enum class Mode : std::uint8_t {
    fill,   ///< Gives rows to the frames that have none. A quad or a marker then joins the row that it comes to.
    mend,   ///< Replaces rows, until the new track meets the old.
    check,  ///< Gives rows a second opinion, which replaces a doubtful row if it is sure.
    find,   ///< Fills forwards, while the detections start, correct and end found targets.
  };

  int from = 0;
  int to = 0;
  std::optional<TargetId> target{};  ///< All of them if empty.
  Mode mode = Mode::fill;

  /// The same run's step from `frame` to its neighbour.
  [[nodiscard]] Follow step_from(int frame) const { return {frame, frame + direction(), target, mode}; }
  [[nodiscard]] int direction() const { return to < from ? -1 : 1; }
};

/// Gives a target rows that came from a file, and makes it if it is new. A long track takes several of these.
struct Import {
  static constexpr std::size_t max_rows = 500;

  TargetId target = 0;
  std::string name{};
  std::map<int, Keyframe> keyframes{};
  std::vector<std::pair<int, Observation>> rows{};
};

/// Gives a detector's output to the Follows that find. A long one takes several of these.
struct Detect {
  static constexpr std::size_t max_rows = 1000;

  int every = 1;  ///< So many frames after one with detections, the detector has run again, even if it saw nothing.
  std::optional<float> min_score{};
  std::vector<std::pair<int, Detection>> rows{};  ///< By frame.
  bool is_eager = false;                          ///< It is for a cover, so a glimpse makes a target.
  std::vector<int> blank{};  ///< The frames on which the detector of a Find saw nothing. They count as rows.

  void apply_to(Document& document) const;
};

/// From here on, the Follows that find run the detector themselves, and earlier detections are forgotten. On a source
/// that cannot seek, every step forwards finds. Unless the source is live, what the detector says is logged as Detects,
/// so that a replay needs no model. Set the styling first, since a cover believes more.
struct Find {
  std::vector<std::string> classes;  ///< None ends the finding.
  std::optional<int> every{};        ///< The detector runs on one frame in so many. The executor fills it in.
  std::optional<float> min_score{};
  bool resumes = false;  ///< It goes on with the last Find's search, so the frames that that has looked at stay done.
};

struct SetStyling {
  Styling styling;
};

/// Marks a span of the review as looked at, or not.
struct Tick {
  TargetId target = 0;  ///< Or no_target.
  Range frames;
  bool on = true;

  void apply_to(Document& document) const {
    document.ticked.erase({target, frames});
    if (on) document.ticked.emplace(target, frames);
  }
};

/// The project was opened again: the trackers have forgotten what they learned, and there is nothing to undo.
struct Restart {};

using Command =
    std::variant<Place, MarkAbsent, End, RemoveKeyframe, Rename, Delete, Start, Merge, Split, Swap, Undo, Redo, Tune,
                 SetRange, Follow, Restart, Select, UseFovea, Import, SetStyling, Tick, SetMeasuring, Detect, Find>;

/// What tracks every target through the frames: forwards, backwards from where it starts, which may be as late as
/// `end`, and back over all of it.
[[nodiscard]] inline std::array<Follow, 3> both_ways(Range frames, int end = last_frame) {
  return {{{0, frames.last}, {end, frames.first}, {frames.last, frames.first, {}, Follow::Mode::check}}};
}

}  // namespace saccade::project
