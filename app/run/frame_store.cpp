#include "run/frame_store.hpp"

#include <algorithm>
#include <utility>

#include "core/image_layout.hpp"

namespace saccade::project {
namespace {

/// What keeping a frame takes from a MemoryLoan. Device memory is scarcer.
std::int64_t cost_of(const Frame& frame) {
  constexpr std::int64_t deep_bytes_per_pixel = 4, dearness_of_device = 4;
  const Image& image = frame.image;
  const std::int64_t bytes = static_cast<std::int64_t>(pinned_size(packed_bytes(image))) +
                             (frame.deep ? deep_bytes_per_pixel * image.width * image.height : 0);
  return std::max<std::int64_t>(bytes, 1) * (image.memory == Memory::device ? dearness_of_device : 1);
}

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
    : source_(std::move(source)),
      info_(source_->info()),
      usual_capacity_(frames_to_keep(info_)),
      capacity_(usual_capacity_) {}

std::optional<Frame> FrameStore::at(int index) {
  if (index < 0) return std::nullopt;
  if (!kept(index) && !info_.live) fetch(index);
  const Frame* found = kept(index);
  std::optional<Frame> frame = found ? std::optional(*found) : std::nullopt;
  if (const int before = std::exchange(asked_, index); before != index) {
    // A few steps back are mostly followed by steps forwards, for which the source should stay where it is.
    constexpr int few_steps = 12;
    steps_back_ = index < before ? steps_back_ + 1 : 0;
    if (info_.seekable && frame && steps_back_ > behind_ + few_steps) read_earlier(index);
    if (stretch_ && index == before + 1) turn_forwards(index);
  }
  return frame;
}

void FrameStore::fetch(int index) {
  constexpr int longest_step_back = 64;
  if (index < asked_ && index >= asked_ - longest_step_back && recent_.contains(asked_)) {
    if (!stretch_ || index < *next_ || index > stretch_->last) start_stretch(index);
  } else {
    stretch_.reset();
    recent_.erase(recent_.upper_bound(info_.seekable ? index : last_frame), recent_.end());
    if (!next_ || index < *next_ || (index > *next_ + longest_read_ahead && info_.seekable)) {
      seek(index);
      if (!recent_.contains(index - 1)) recent_.clear();
    }
  }
  while (*next_ <= index && read_next()) {
  }
}

void FrameStore::seek(int index) {
  source_->seek(index);
  next_ = index;
}

bool FrameStore::read_next() {
  std::optional<Frame> frame = source_->read();
  if (!frame) return false;
  keep(*std::move(frame));
  return true;
}

/// Has the source decode the frames up to `last`, from a keyframe if there is room for so many.
void FrameStore::start_stretch(int last) {
  const int first = start_of_stretch(last);
  make_room_for(last - first + 1);
  seek(std::max(first, last + 1 - (capacity_ - frames_passed())));  // A pipe refuses, with nothing changed.
  stretch_ = {*next_, last};
  recent_.erase(recent_.begin(), recent_.upper_bound(last));
}

/// Takes what the source has ready of the frames before those that are kept, in place of those that have been passed.
void FrameStore::read_earlier(int index) {
  if (recent_.empty()) return;
  if (!stretch_ || *next_ > std::min(stretch_->last, index)) {
    const int earliest = recent_.begin()->first;
    if (earliest <= first_expected_ || index - earliest >= capacity_ - frames_passed()) return;
    start_stretch(earliest - 1);
  }
  const auto has_room = [&] {
    return std::ssize(recent_) < capacity_ || recent_.rbegin()->first > index + frames_passed();
  };
  while (*next_ <= stretch_->last && has_room() && source_->wait({}) && read_next()) {
  }
}

/// Sends the source to where the kept frames end, shortly before they do.
void FrameStore::turn_forwards(int index) {
  int missing = index;
  while (recent_.contains(missing)) {
    if (++missing > index + 2 * longest_read_ahead) return;
  }
  if (missing >= source_->info().frame_count) return;
  stretch_.reset();
  if (missing != next_) seek(missing);
  source_->wait({});  // That sets a reading thread going.
}

/// A decoder takes a while to get going, so short groups of pictures are taken several at a time.
int FrameStore::start_of_stretch(int last) const {
  const int longest_of_several = usual_capacity_ * 3 / 4;
  int first = static_cast<int>(source_->decodes_from(last));
  while (first > 0) {
    const int earlier = static_cast<int>(source_->decodes_from(first - 1));
    if (last - earlier >= longest_of_several) break;
    first = earlier;
  }
  return last >= first_expected_ ? std::max(first, first_expected_) : first;
}

void FrameStore::make_room_for(int count) {
  if (!info_.seekable || count + frames_passed() <= capacity_ || recent_.empty()) return;
  capacity_ += loan_.borrow(count + longest_read_ahead - capacity_, cost_of(recent_.begin()->second));
}

void FrameStore::expect_turn_at(int last) {
  // The last group may be too short to last while the one before it is decoded.
  const int first = start_of_stretch(last);
  make_room_for(last + 1 - (first > first_expected_ ? start_of_stretch(first - 1) : first));
}

void FrameStore::keep_behind(int count) {
  behind_ = std::max(behind_, count);
  capacity_ = std::max(capacity_, count + longest_read_ahead + 1);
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
  const auto found = recent_.upper_bound(index);
  return found == recent_.end() ? std::nullopt : std::optional(found->second);
}

void FrameStore::forget() {
  recent_.clear();
  stretch_.reset();
  next_.reset();
}

const Frame* FrameStore::kept(int index) const {
  if (const auto found = recent_.find(index); found != recent_.end()) return &found->second;
  return pinned_ && pinned_->index == index ? &*pinned_ : nullptr;
}

void FrameStore::keep(Frame frame) {
  const int index = number_of(frame);
  if (std::ssize(recent_) >= capacity_) recent_.erase(stretch_ ? std::prev(recent_.end()) : recent_.begin());
  next_ = index + 1;
  recent_.insert_or_assign(index, std::move(frame));
}

}  // namespace saccade::project
