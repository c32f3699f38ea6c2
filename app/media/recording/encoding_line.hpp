#pragma once

#include <exception>
#include <future>
#include <thread>
#include <vector>

#include "io/channel.hpp"
#include "io/workers.hpp"
#include "media/recording/video_writer.hpp"

namespace saccade::av {

/// Feeds a writer on a thread of its own. A conversion to the encoder's format can take longer than all that comes
/// before it, so several pictures are converted at once.
class EncodingLine {
 public:
  /// It converts at most so many pictures at once.
  EncodingLine(VideoWriter& writer, int most_at_once);
  ~EncodingLine() { join(); }

  /// Waits while the line is full. Throws what the writer has failed with.
  void write(YuvPicture canvas, const Frame& times);
  /// Waits until the writer has had every picture, and throws likewise.
  void drain();

 private:
  struct Item {
    std::future<VideoWriter::Picture> picture;
    Frame times;
  };

  void join();

  VideoWriter& writer_;
  std::vector<Scaler> scalers_;  ///< One for each converter.
  Workers converters_;
  Channel<Item> items_;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace saccade::av
