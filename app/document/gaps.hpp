#pragma once

#include <functional>

#include "document/document.hpp"
#include "document/review.hpp"

// Which frames of a document have rows, and what the others lack.
namespace saccade::project {

/// Visits, in order, the frames between the in and out points on which any target has a row.
void for_each_tracked_frame(const Document& document,
                            const std::function<void(int frame, std::span<const Observation>)>& visit);

enum class Gaps : std::uint8_t {
  all,
  before_start,  ///< Only the gaps that tracking forwards leaves.
};

/// The frames between the in and out points on which targets have no row and are not marked absent, such as
/// "ball on frames 0-170, 200-306; bat on frame 0". Empty if there are none.
[[nodiscard]] std::string untracked_text(const Document& document, int source_last, Gaps gaps);

/// The spans to check between the in and out points, by the source's frames: of the targets at stake, or else of all.
[[nodiscard]] std::vector<ReviewSpan> review_of(const Document& document, int source_last, const Box& picture);

/// The cover of a drawn target that may be anywhere on this frame, since it has not been tracked there. Null if there
/// is none.
[[nodiscard]] const Effect* cover_without_place(const Document& document, int frame);

/// A warning that sure boxes between the in and out points have no mask. Empty if all have one.
[[nodiscard]] std::string unoutlined_text(const Document& document);

}  // namespace saccade::project
