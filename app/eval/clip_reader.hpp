#pragma once

#include <deque>

#include "eval/clips.hpp"
#include "media/source.hpp"

namespace saccade::eval {

/// Gives the picture for each line of a clip's ground truth. It throws InputError if the source is unreadable, or has
/// another number of frames than the ground truth.
class ClipReader {
 public:
  ClipReader(const AnnotatedClip& clip, const SourceOptions& options);

  /// It is quickest in order.
  [[nodiscard]] Frame read(std::size_t line);

  /// Counts the frames that have not been read.
  void finish();

 private:
  [[nodiscard]] Frame next_of_source();
  [[nodiscard]] Frame source_frame(std::int64_t index);
  [[nodiscard]] Frame varied(Frame frame) const;
  void check_count(std::int64_t frames) const;

  const AnnotatedClip& clip_;
  std::unique_ptr<Source> source_;
  std::int64_t position_ = 0;  ///< Of the source's next frame.
  std::deque<Frame> earlier_;  ///< Going backwards: the frames just before the last one given.
  FramePool pool_;
};

}  // namespace saccade::eval
