#pragma once

#include <algorithm>
#include <map>

#include "document/document.hpp"
#include "formats/arguments.hpp"
#include "media/source.hpp"
#include "run/memory_loan.hpp"

namespace saccade::project {

[[nodiscard]] inline int number_of(const Frame& frame) { return static_cast<int>(frame.index); }

[[nodiscard]] int frame_number(const Position& position, Source& source);

/// A source's frames by number. A bounded run of recent frames is kept, which lets a selection on a live source reach
/// back to the frame that the person saw. Going backwards, it keeps a whole group of pictures if memory allows, and has
/// the group before decoded meanwhile, so that this is as quick as going forwards.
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

  /// Of a file that is to be read up to `last` and then backwards: keeps the frames that the way back starts with.
  void expect_turn_at(int last);
  /// Going backwards, it decodes no frame before this one until that is asked for.
  void expect_none_before(int first) { first_expected_ = first; }

  /// For a file that something else has read.
  void forget();

  /// For a frame that something else has read from a source that cannot seek, as it does all of them.
  void keep(Frame frame);
  /// From now on it keeps so many frames before any that is at most `longest_read_ahead` from the newest.
  void keep_behind(int count);

  /// Keeps one frame, however old, until the next call.
  void pin(const Frame& frame) { pinned_ = frame; }

  [[nodiscard]] Source& source() const { return *source_; }

 private:
  [[nodiscard]] const Frame* kept(int index) const;
  void fetch(int index);
  void seek(int index);
  bool read_next();
  void start_stretch(int last);
  void read_earlier(int index);
  void turn_forwards(int index);
  [[nodiscard]] int start_of_stretch(int last) const;
  /// Going backwards, so many of the frames just passed stay.
  [[nodiscard]] int frames_passed() const { return std::clamp(capacity_ / 8, 2, longest_read_ahead); }
  void make_room_for(int count);

  std::unique_ptr<Source> source_;
  SourceInfo info_;
  int usual_capacity_;
  int capacity_;
  int behind_ = 0;
  int first_expected_ = 0;
  MemoryLoan loan_;  ///< For what going backwards has added to the capacity.
  std::map<int, Frame> recent_;
  std::optional<Frame> pinned_;
  std::optional<int> next_ = 0;  ///< Where the source stands, if that is known.
  /// While it goes backwards: the frames that the source is giving, which come before the others.
  std::optional<Range> stretch_;
  int asked_ = 0;       ///< The frame that was last asked for.
  int steps_back_ = 0;  ///< How often in a row that has been an earlier one.
};

}  // namespace saccade::project
