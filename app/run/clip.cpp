#include "run/clip.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <saccade/errors.hpp>
#include <utility>

namespace saccade {

bool has_reached(const Frame& frame, const Position& position) {
  return position.is_time ? frame.time_s >= position.time_s - time_tolerance_s : frame.index >= position.frame;
}

std::string position_text(const Position& position) {
  return position.is_time ? fmt::format("{} s", position.time_s) : fmt::format("frame {}", position.frame);
}

Clip::Clip(Source& source, const Position& start, const std::optional<Position>& end)
    : source_(source), info_(source.info()), start_(start), end_(end), first_frame_(frame_of(start)) {
  if (end) last_frame_ = frame_of(*end);
  if (last_frame_ && end->is_time) --*last_frame_;
  check_inside(start, Option{"--start"});
}

/// Empty for a time that only reading can place.
std::optional<std::int64_t> Clip::frame_of(const Position& position) const {
  if (!position.is_time) return position.frame;
  return info_.seekable ? std::optional(source_.frame_at(position.time_s)) : std::nullopt;
}

void Clip::check_inside(const Position& position, const Message& subject) {
  const std::optional<std::int64_t> frame = frame_of(position);
  if (!frame) return;
  // A file's stated length is only a hint.
  if (info_.seekable && *frame >= frames_known_) {
    positioned_ = false;
    source_.seek(*frame);
    if (!source_.read()) refuse_unreached(position, subject);
    frames_known_ = *frame + 1;
  }
  if (first_frame_ && *frame < *first_frame_) {
    throw OptionError(subject, " is at ", position_text(position), ", before ", Option{"--start"});
  }
  if (last_frame_ && *frame > *last_frame_) {
    throw OptionError(subject, " is at ", position_text(position), ", past ", Option{"--end"});
  }
}

void Clip::refuse_unreached(const Position& position, const Message& subject) const {
  const SourceInfo info = source_.info();
  const Message limit =
      finished_ && !source_ended_
          ? Message("past ", Option{"--end"})
          : Message(fmt::format("but '{}' has {} frames ({:.3f} s)", info.name, info.frame_count, info.duration_s));
  throw OptionError(subject, " is at ", position_text(position), ", ", limit);
}

void Clip::skip_to_first_of(std::span<const Position> positions) {
  if (!info_.seekable || positions.empty()) return;
  std::int64_t first = std::numeric_limits<std::int64_t>::max();
  for (const Position& position : positions) first = std::min(first, *frame_of(position));
  first_frame_ = std::max(first, *first_frame_);
}

bool Clip::is_past_end(const Frame& frame) const {
  return end_ && (end_->is_time ? has_reached(frame, *end_) : frame.index > end_->frame);
}

std::optional<Frame> Clip::next(const KeepGoing& keep_going) {
  if (!std::exchange(positioned_, true) && info_.seekable) source_.seek(*first_frame_);
  if (again_) return std::exchange(again_, std::nullopt);
  while (!finished_ && keep_going()) {
    if (!source_.wait(std::chrono::milliseconds(100))) continue;
    std::optional<Frame> frame = source_.read();
    source_ended_ = !frame;
    if (frame) {
      frame->index -= origin_.frame;
      frame->time_s -= origin_.time_s;
    }
    finished_ = source_ended_ || is_past_end(*frame);
    if (finished_ && !started_) refuse_unreached(start_, Option{"--start"});
    started_ = started_ || has_reached(*frame, start_);
    if (started_ && !finished_) return frame;
  }
  return std::nullopt;
}

void Clip::start_over_at(Frame frame) {
  if (info_.live) {
    origin_.frame += std::exchange(frame.index, 0);
    origin_.time_s += std::exchange(frame.time_s, 0);
  }
  if (info_.seekable) {
    positioned_ = false;
  } else {
    again_ = std::move(frame);
  }
}

std::int64_t Clip::expected_frames() const {
  std::int64_t end = info_.frame_count;
  if (last_frame_ && (end == 0 || *last_frame_ < end)) end = *last_frame_ + 1;
  return std::max<std::int64_t>(0, end - first_frame_.value_or(0));
}

}  // namespace saccade
