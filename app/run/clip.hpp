#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "formats/arguments.hpp"
#include "media/source.hpp"

namespace saccade {

/// Asked before each frame, and ten times a second while a live source has none. False stops the work.
using KeepGoing = std::function<bool()>;

[[nodiscard]] bool has_reached(const Frame& frame, const Position& position);

/// "frame 120" or "4.5 s".
[[nodiscard]] std::string position_text(const Position& position);

/// The part of a source between --start and --end, read once.
class Clip {
 public:
  /// An end that is a frame is the last one taken; an end that is a time is the first one left out.
  /// Throws InputError if the part is known to be empty.
  Clip(Source& source, const Position& start, const std::optional<Position>& end);

  [[nodiscard]] Source& source() const { return source_; }

  /// Throws InputError, starting with `subject`, if `position` is known to lie outside. Call it before reading.
  void check_inside(const Position& position, const Message& subject);

  /// Throws InputError, starting with `subject`, for a position that reading to the end did not reach.
  [[noreturn]] void refuse_unreached(const Position& position, const Message& subject) const;

  /// Leaves out the frames before the earliest of these positions, where that saves decoding them.
  void skip_to_first_of(std::span<const Position> positions);

  /// Empty at the end, or if stopped. Throws InputError if the source ends before the start.
  [[nodiscard]] std::optional<Frame> next(const KeepGoing& keep_going);

  /// Gives back the frame last read, which of a file must be the clip's first. On a live source, frames and time then
  /// count from it.
  void start_over_at(Frame frame);

  /// Whether next() has met the end of the clip, and whether that was the end of the source.
  [[nodiscard]] bool finished() const { return finished_; }
  [[nodiscard]] bool source_ended() const { return source_ended_; }

  /// Empty for a time that only reading can place.
  [[nodiscard]] std::optional<std::int64_t> first_frame() const { return first_frame_; }

  /// How many frames the clip has, as far as is known, or 0.
  [[nodiscard]] std::int64_t expected_frames() const;

 private:
  [[nodiscard]] std::optional<std::int64_t> frame_of(const Position& position) const;
  [[nodiscard]] bool is_past_end(const Frame& frame) const;

  Source& source_;
  SourceInfo info_;
  Position start_;
  std::optional<Position> end_;
  std::optional<std::int64_t> first_frame_;
  std::optional<std::int64_t> last_frame_;
  std::int64_t frames_known_ = info_.count_is_exact ? info_.frame_count : 1;
  std::optional<Frame> again_;
  Position origin_;
  bool positioned_ = false;
  bool started_ = false;
  bool finished_ = false;
  bool source_ended_ = false;
};

}  // namespace saccade
