#pragma once

#include <condition_variable>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "media/libav/demuxer.hpp"

namespace saccade::av {

/// The timestamp of each frame of a file, and its keyframes, read from the packets without decoding and only as far
/// as questions need. It covers the frames up to the first whose timestamp is missing, repeated or out of order: all
/// of them in most files. Any thread may use it.
class FrameIndex {
 public:
  /// `first_pts` is that of the first frame that decodes. With `ahead`, a thread reads the whole file at once.
  FrameIndex(Demuxer own, std::int64_t first_pts, bool ahead);

  /// The same, unless the file as it is now has an index that reads ahead. The window has several readers of one
  /// video, and each would otherwise go through all its packets.
  [[nodiscard]] static std::shared_ptr<FrameIndex> of(const std::filesystem::path& file, Demuxer own,
                                                      std::int64_t first_pts, bool ahead);

  /// Empty if the index does not cover the frame.
  [[nodiscard]] std::optional<std::int64_t> pts_of(std::int64_t frame);

  /// How many of the covered frames come before `pts`.
  [[nodiscard]] std::int64_t frames_before(std::int64_t pts);

  /// The last keyframe at or before `frame`, or at or before the last covered frame, and then `back` more back.
  [[nodiscard]] std::optional<Keyframe> keyframe_for(std::int64_t frame, std::size_t back);

  /// Known once the whole file has been read and is covered. It does not wait.
  [[nodiscard]] std::optional<std::int64_t> frame_count() const;

  /// Covers nothing from now on, because the decoder's frames do not match the packets.
  void abandon();

 private:
  enum class State : std::uint8_t { reading, complete, broken };

  template <class Enough>
  std::unique_lock<std::mutex> read_until(Enough enough);
  void add(const AVPacket* packet);
  [[nodiscard]] bool insert(const AVPacket& packet);
  [[nodiscard]] std::int64_t covered() const;

  Demuxer demuxer_;
  std::int64_t first_pts_;
  std::int64_t last_dts_ = AV_NOPTS_VALUE;
  mutable std::mutex mutex_;
  std::condition_variable grown_;
  State state_ = State::reading;
  std::vector<std::int64_t> pts_;
  std::vector<Keyframe> keyframes_;
  std::jthread reader_;
};

}  // namespace saccade::av
