#pragma once

#include <functional>

#include "common/review.hpp"
#include "formats/project/project.hpp"

namespace saccade::project {

/// Completes the options with the project's targets, calibration and pixel shape.
[[nodiscard]] TrackFileOptions track_options(const Project& project, TrackFileOptions options);

/// Visits, in order, the frames between the in and out points on which any target has a row.
void for_each_tracked_frame(const Document& document,
                            const std::function<void(int frame, double time_s, std::span<const NamedTrack>)>& visit);

enum class Gaps : std::uint8_t {
  all,
  before_start,  ///< Those that tracking forwards leaves.
};

/// The frames between the in and out points on which targets have no row and are not marked absent, such as
/// "ball on frames 0-170, 200-306; bat on frame 0". Empty if there are none.
[[nodiscard]] std::string untracked_text(const Document& document, int last_frame, Gaps gaps);

/// The spans to check between the in and out points, by the source's frames: of the hidden targets, or else of all.
[[nodiscard]] std::vector<ReviewSpan> review_of(const Document& document, int last_frame);

/// A warning that sure rows between the in and out points have no mask. Empty if all have one.
[[nodiscard]] std::string unoutlined_text(const Document& document);

/// Writes the masks of the frames between the in and out points that have rows. It makes the folder.
void export_masks(const Project& project, const std::filesystem::path& folder);

/// Writes the rows between the in and out points; earlier files stay unless all of them fit. Throws InputError if a
/// file would be the project's source.
void export_tracks(const Project& project, const TrackFileOptions& options);

}  // namespace saccade::project
