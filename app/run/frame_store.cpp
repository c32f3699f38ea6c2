#include "run/frame_store.hpp"

#include <algorithm>

#include "document/frame_map.hpp"

namespace saccade::project {
namespace {

int frames_to_keep(const SourceInfo& info) {
  constexpr std::int64_t budget_pixels = 64'000'000;
  return static_cast<int>(std::clamp<std::int64_t>(budget_pixels / std::max(info.width * info.height, 1), 4, 96));
}

}  // namespace

int frame_number(const Position& position, Source& source) {
  const std::int64_t frame = position.is_time ? source.frame_at(position.time_s) : position.frame;
  return static_cast<int>(std::min<std::int64_t>(frame, last_frame));
}

FrameStore::FrameStore(std::unique_ptr<Source> source)
    : source_(std::move(source)), info_(source_->info()), capacity_(frames_to_keep(info_)) {}

std::optional<Frame> FrameStore::at(int index) {
  if (!kept(index) && !info_.live && index >= 0) {
    const bool going_back = !recent_.empty() && index + 1 == recent_.front().index;
    if (index < next_ || (index > next_ + longest_read_ahead && info_.seekable)) {
      const int first = going_back ? std::max(index + 2 - capacity_, 0) : index;
      source_->seek(first);
      recent_.clear();
      next_ = first;
    }
    read_through(going_back ? index + 1 : index);
  }
  const Frame* frame = kept(index);
  return frame ? std::optional(*frame) : std::nullopt;
}

int FrameStore::find_last() {
  // Looking past the end teaches a source its true length.
  if (!source_->info().count_is_exact) static_cast<void>(at(last_frame));
  return static_cast<int>(source_->info().frame_count) - 1;
}

std::optional<Frame> FrameStore::capture(std::chrono::milliseconds timeout) {
  std::optional<Frame> frame = source_->wait(timeout) ? source_->read() : std::nullopt;
  if (frame) keep(*frame);
  return frame;
}

std::optional<Frame> FrameStore::kept_after(int index) const {
  const auto found = std::ranges::upper_bound(recent_, index, {}, &Frame::index);
  return found == recent_.end() ? std::nullopt : std::optional(*found);
}

void FrameStore::forget() {
  source_->seek(0);
  recent_.clear();
  next_ = 0;
}

const Frame* FrameStore::kept(int index) const {
  const auto found = std::ranges::lower_bound(recent_, index, {}, &Frame::index);
  if (found != recent_.end() && found->index == index) return &*found;
  return pinned_ && pinned_->index == index ? &*pinned_ : nullptr;
}

void FrameStore::read_through(int last) {
  while (next_ <= last) {
    std::optional<Frame> frame = source_->read();
    if (!frame) return;
    keep(std::move(*frame));
  }
}

void FrameStore::keep(Frame frame) {
  if (std::ssize(recent_) == capacity_) recent_.pop_front();
  next_ = number_of(frame) + 1;
  recent_.push_back(std::move(frame));
}

}  // namespace saccade::project
