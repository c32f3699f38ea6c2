#pragma once

#include <gmock/gmock.h>

#include <array>
#include <mutex>
#include <saccade/errors.hpp>

#include "media/source.hpp"
#include "support/clips.hpp"

namespace saccade::test {

/// A folder to make clips in, and the warnings of the sources opened there.
class MediaTest : public testing::Test {
 protected:
  [[nodiscard]] std::unique_ptr<Source> open(const std::string& name, SourceOptions options = {});
  [[nodiscard]] std::vector<Frame> frames_of(const std::string& name, const SourceOptions& options = {});
  [[nodiscard]] Warn collector();
  [[nodiscard]] std::vector<std::string> warnings();

  ScratchFolder folder;

 private:
  std::mutex mutex_;
  std::vector<std::string> warnings_;
};

[[nodiscard]] std::vector<Frame> read_to_end(Source& source);

/// The planes, without padding.
[[nodiscard]] std::string bytes_of(const Frame& frame);

/// Red, green and blue, as the tracker sees them.
[[nodiscard]] std::array<int, 3> colour_at(const Frame& frame, int x, int y);

/// The mean absolute difference of the colours inside `area`, with `shift` added to x in `b`.
[[nodiscard]] double difference(const Frame& a, const Frame& b, const Box& area, int shift = 0);
[[nodiscard]] double difference(const Frame& a, const Frame& b);

[[nodiscard]] inline auto throws_input_error(const std::string& part) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(part));
}

}  // namespace saccade::test
