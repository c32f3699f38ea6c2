#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <saccade/track.hpp>
#include <string_view>
#include <vector>

namespace saccade {

/// A box in doubles, so that scores agree with other scorers even where an overlap equals a threshold.
struct Region {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  friend bool operator==(const Region&, const Region&) = default;
};

/// One entry a frame, in pixels from 0. It is empty where the target is absent.
using GroundTruth = std::vector<std::optional<Region>>;

enum class TruthConvention : std::uint8_t {
  zero_based,         ///< x,y,w,h, or four corner points or a VOT mask, whose bounding box counts.
  one_based,          ///< x,y,w,h
  inclusive_corners,  ///< x1,y1,x2,y2, from 1.
  vot,                ///< As zero_based, or any polygon, or a code that stands for no region.
  nfs,                ///< An id, then x1,y1,x2,y2 from 0, and more that does not count.
};

/// Reads a line a frame, with commas, semicolons, tabs, bars or spaces between the numbers. Blank lines and comments
/// are skipped, and a header may name the columns. NaN, or a size that is not positive, marks absence. Throws
/// InputError, naming the line.
[[nodiscard]] GroundTruth parse_ground_truth(std::string_view text, TruthConvention convention);

/// Where a flat surface is on one frame.
struct TrueCorners {
  Quad quad;
  bool is_in_view = true;  ///< A quarter of it at least, so that a tracker should find it.

  friend bool operator==(const TrueCorners&, const TrueCorners&) = default;
};

/// One entry a frame. It is empty where nobody has said where the surface is.
using CornerTruth = std::vector<std::optional<TrueCorners>>;

/// Reads a line a frame, as parse_ground_truth() does: perhaps an image's name, then x1,y1 to x4,y4, and perhaps the
/// share of the surface that is in view. Zeros or NaN mark a frame without a label. Throws InputError, naming the line.
[[nodiscard]] CornerTruth parse_corner_truth(std::string_view text);

/// The boxes round the quads that are in view.
[[nodiscard]] GroundTruth boxes_of(const CornerTruth& corners);

enum class FlagKind : std::uint8_t {
  absence,  ///< 1 where the target is absent, and else 0.
  cover,    ///< How much of it shows, from 0 to 8.
  fault,    ///< 0 where the label is to be used, and else any other number.
};

/// Empties the entries of `truth` on which `flags`, one for each frame, say that nothing shows. Throws InputError.
void apply_absence_flags(std::string_view flags, GroundTruth& truth, FlagKind kind = FlagKind::absence);

/// A box in one of MOTChallenge's files, with its frame and its pixels from 0.
struct MotRow {
  int frame = 0;
  int id = 0;
  Region box{};             ///< Of no size, if the file has none that can be used.
  bool is_ignored = false;  ///< As the ground truth flags it.
  int category = 0;         ///< One of the classes of MOT16's ground truth, or else 0.
};

enum class MotFile : std::uint8_t { truth, results };

/// No target has two boxes on a frame, unless one is ignored. Throws InputError, naming the line.
[[nodiscard]] std::vector<MotRow> parse_mot_rows(std::string_view text, MotFile file);

/// One of several targets, from the first frame that shows it to the last.
struct TruthSpan {
  std::int64_t first_frame = 0;
  GroundTruth truth;
};

/// The targets of MOTChallenge's gt.txt by id, without the boxes that it says to ignore. Throws InputError, naming the
/// line.
[[nodiscard]] std::map<int, TruthSpan> parse_mot_truth(std::string_view text);

}  // namespace saccade
