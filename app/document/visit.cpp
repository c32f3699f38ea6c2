#include "document/visit.hpp"

#include <cmath>

namespace saccade {
namespace {

/// Touching an edge is not enough, since somebody who stands near the camera always does.
bool heads_out(const Box& from, const Box& to, const Box& picture) {
  constexpr float reach = 0.25F, least_way = 0.25F;  // Of the box's side.
  const auto along = [](float from_start, float from_size, float start, float size, float limit) {
    const float way = least_way * from_size;
    return (start < reach * size && start + size < from_start + from_size - way) ||
           (start + size > limit - reach * size && start > from_start + way);
  };
  return along(from.x, from.width, to.x, to.width, picture.width) ||
         along(from.y, from.height, to.y, to.height, picture.height);
}

}  // namespace

void Visit::add(std::int64_t frame, const Observation& row) {
  constexpr std::size_t course_rows = 30;
  // Somebody who comes back may never be found again, but keeps the best guess above this for a while.
  constexpr float glimpse_likeness = 0.25F, likeness_gain = 0.1F;
  if (row.state == TrackState::lost) {
    likeness_ = std::lerp(likeness_, row.confidence, likeness_gain);
    if (likeness_ > glimpse_likeness) glimpsed_ = {glimpsed_ ? glimpsed_->first : frame, frame};
  } else if (row.state == TrackState::tracking) {
    seen_ = {seen_ ? seen_->first : frame, frame};
    if (first_boxes_.size() < course_rows) first_boxes_.push_back(row.box());
    if (last_boxes_.size() == course_rows) last_boxes_.pop_front();
    last_boxes_.push_back(row.box());
  }
}

std::optional<std::int64_t> Visit::arrival(const Box& picture) const {
  if (!seen_ || (glimpsed_ && glimpsed_->first < seen_->first - crossing_frames)) return std::nullopt;
  return heads_out(first_boxes_.back(), first_boxes_.front(), picture) ? std::optional(seen_->first) : std::nullopt;
}

std::optional<std::int64_t> Visit::departure(const Box& picture) const {
  if (!seen_ || (glimpsed_ && glimpsed_->last > seen_->last + crossing_frames)) return std::nullopt;
  return heads_out(last_boxes_.front(), last_boxes_.back(), picture) ? std::optional(seen_->last) : std::nullopt;
}

}  // namespace saccade
