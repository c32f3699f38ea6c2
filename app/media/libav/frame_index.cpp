#include "media/libav/frame_index.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "io/file_stamp.hpp"

namespace saccade::av {
namespace {

/// No codec moves a frame further than this between decoding order and presentation order.
constexpr std::int64_t max_reordering = 32;

}  // namespace

FrameIndex::FrameIndex(Demuxer own, std::int64_t first_pts, bool ahead)
    : demuxer_(std::move(own)), first_pts_(first_pts) {
  if (!ahead) return;
  reader_ = std::jthread([this](const std::stop_token& stop) {
    for (bool more = true; more && !stop.stop_requested();) {
      const AVPacket* packet = demuxer_.read();
      const std::lock_guard lock(mutex_);
      add(packet);
      more = state_ == State::reading;
      grown_.notify_all();
    }
  });
}

std::shared_ptr<FrameIndex> FrameIndex::of(const std::filesystem::path& file, Demuxer own, std::int64_t first_pts,
                                           bool ahead) {
  static std::mutex mutex;
  static std::map<std::tuple<std::filesystem::path, std::uint64_t, std::int64_t>, std::weak_ptr<FrameIndex>> shared;
  const std::tuple key(std::filesystem::absolute(file), stamp_of(file), first_pts);
  const std::lock_guard lock(mutex);
  std::erase_if(shared, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<FrameIndex> index = shared.contains(key) ? shared.at(key).lock() : nullptr;
  if (index) return index;
  index = std::make_shared<FrameIndex>(std::move(own), first_pts, ahead);
  if (ahead) shared[key] = index;
  return index;
}

template <class Enough>
std::unique_lock<std::mutex> FrameIndex::read_until(Enough enough) {
  std::unique_lock lock(mutex_);
  while (state_ == State::reading && !enough()) {
    if (reader_.joinable()) {
      grown_.wait(lock);
      continue;
    }
    lock.unlock();
    const AVPacket* packet = demuxer_.read();
    lock.lock();
    add(packet);
  }
  return lock;
}

void FrameIndex::add(const AVPacket* packet) {
  if (state_ != State::reading) return;
  if (packet == nullptr) {
    state_ = State::complete;
  } else if (!insert(*packet)) {
    state_ = State::broken;
  }
}

bool FrameIndex::insert(const AVPacket& packet) {
  if (packet.pts == AV_NOPTS_VALUE || (packet.dts != AV_NOPTS_VALUE && packet.dts < last_dts_)) return false;
  last_dts_ = std::max(last_dts_, packet.dts);
  const auto place = std::ranges::lower_bound(pts_, packet.pts);
  if (pts_.end() - place > max_reordering || (place != pts_.end() && *place == packet.pts)) return false;
  if ((packet.flags & AV_PKT_FLAG_KEY) != 0) keyframes_.push_back({packet.pts, packet.pos});
  if (packet.pts >= first_pts_ && (packet.flags & AV_PKT_FLAG_DISCARD) == 0) pts_.insert(place, packet.pts);
  return true;
}

std::int64_t FrameIndex::covered() const {
  return state_ == State::complete ? std::ssize(pts_) : std::max<std::int64_t>(0, std::ssize(pts_) - max_reordering);
}

std::optional<std::int64_t> FrameIndex::pts_of(std::int64_t frame) {
  const auto lock = read_until([&] { return frame < covered(); });
  return frame < covered() ? std::optional(pts_[frame]) : std::nullopt;
}

std::int64_t FrameIndex::frames_before(std::int64_t pts) {
  const auto lock = read_until([&] { return covered() > 0 && pts_[covered() - 1] >= pts; });
  return std::lower_bound(pts_.begin(), pts_.begin() + covered(), pts) - pts_.begin();
}

std::optional<Keyframe> FrameIndex::keyframe_for(std::int64_t frame, std::size_t back) {
  const auto lock = read_until([&] { return frame < covered(); });
  if (covered() == 0) return std::nullopt;
  const std::int64_t pts = pts_[std::min(frame, covered() - 1)];
  const std::size_t usable = std::ranges::upper_bound(keyframes_, pts, {}, &Keyframe::pts) - keyframes_.begin();
  return back < usable ? std::optional(keyframes_[usable - 1 - back]) : std::nullopt;
}

std::optional<std::int64_t> FrameIndex::frame_count() const {
  const std::lock_guard lock(mutex_);
  return state_ == State::complete ? std::optional(std::ssize(pts_)) : std::nullopt;
}

void FrameIndex::abandon() {
  const std::lock_guard lock(mutex_);
  state_ = State::broken;
  pts_.clear();
}

}  // namespace saccade::av
