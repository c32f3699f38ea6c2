#pragma once

#include <algorithm>
#include <deque>

#include "formats/arguments.hpp"
#include "media/source.hpp"

namespace saccade::project {

[[nodiscard]] inline int number_of(const Frame& frame) { return static_cast<int>(frame.index); }

[[nodiscard]] int frame_number(const Position& position, Source& source);

/// A source's frames by number. A bounded run of recent frames is kept, which makes going backwards as quick as going
/// forwards, and lets a selection on a live source reach back to the frame that the person saw.
class FrameStore {
 public:
  /// Reading this far is quicker than a seek, which decodes from the keyframe before.
  static constexpr int longest_read_ahead = 16;

  explicit FrameStore(std::unique_ptr<Source> source);

  /// Empty past the end, and for a frame of a live source that is no longer or not yet kept.
  [[nodiscard]] std::optional<Frame> at(int index);

  /// The frame `to`, read in a way that keeps its neighbour `from` too.
  [[nodiscard]] std::optional<Frame> step_to(int from, int to) { return at(from) ? at(to) : std::nullopt; }

  /// Of a file: its last frame, which may take a look at its end.
  [[nodiscard]] int find_last();

  /// Of a live source: the newest frame, if one comes within `timeout`.
  [[nodiscard]] std::optional<Frame> capture(std::chrono::milliseconds timeout);

  /// Of a live source: the first frame still kept that comes after `index`.
  [[nodiscard]] std::optional<Frame> kept_after(int index) const;

  [[nodiscard]] bool holds(int index) const { return kept(index) != nullptr; }

  /// Of a file that something else has read: goes back to its start.
  void forget();

  /// For a frame that something else has read from a source that cannot seek, as it does all of them.
  void keep(Frame frame);
  /// From now on it keeps so many frames before any that is at most `longest_read_ahead` from the newest.
  void keep_behind(int count) { capacity_ = std::max(capacity_, count + longest_read_ahead + 1); }

  /// Keeps one frame, however old, until the next call.
  void pin(const Frame& frame) { pinned_ = frame; }

  [[nodiscard]] Source& source() const { return *source_; }

 private:
  [[nodiscard]] const Frame* kept(int index) const;
  void read_through(int last);

  std::unique_ptr<Source> source_;
  SourceInfo info_;
  int capacity_;
  std::deque<Frame> recent_;  ///< Consecutive, and ending where the source stands.
  std::optional<Frame> pinned_;
  int next_ = 0;
};

}  // namespace saccade::project
