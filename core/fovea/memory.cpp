#include "core/fovea/memory.hpp"

#include <algorithm>

namespace saccade::fovea {
namespace {

constexpr int picture_pixels = TargetMemory::picture_side * TargetMemory::picture_side;

/// Returns a place for the newest, which is the second of `places`: one that no other has.
template <std::size_t count>
int make_room(std::array<int, count>& places, bool push) {
  if (push) std::shift_right(places.begin() + 1, places.end(), 1);
  places[1] = 1;
  while (std::ranges::count(places, places[1]) > 1) ++places[1];
  return places[1];
}

}  // namespace

TargetMemory::TargetMemory(Device& device) : row_bytes_(memory_channels * device.number_bytes()) {
  storage_ = device.allocate(static_cast<std::size_t>(memory_rows) * row_bytes_);
}

void TargetMemory::recall(LookRequest& request) {
  std::ranges::transform(entries_, request.entries, [&](int place) { return entry(place); });
  std::ranges::transform(pointers_, request.pointers, [&](int place) { return pointer(place); });
  request.age = age_ = std::min(age_ + 1, oldest_age);
}

void TargetMemory::keep(MemoryRequest& request, bool push) {
  const bool first = age_ == 0;
  request.sure = first;
  request.entry = entry(first ? 0 : make_room(entries_, push));
  request.pointer = pointer(first ? 0 : make_room(pointers_, true));

  constexpr int step = look_logits / picture_side;
  if (push) std::shift_right(pictures_.begin() + picture_pixels, pictures_.end(), picture_pixels);
  std::uint8_t* picture = pictures_.data() + (first ? 0 : picture_pixels);
  for (int y = 0; y < picture_side; ++y) {
    const std::int8_t* logits = request.logits + y * step * look_logits;
    for (int x = 0; x < picture_side; ++x)
      picture[y * picture_side + x] = static_cast<std::uint8_t>(std::clamp(128 + 4 * logits[x * step], 0, 255));
  }
  for (int later = 1; first && later < memory_entries; ++later)
    std::copy_n(pictures_.begin(), picture_pixels, &pictures_[later * picture_pixels]);
}

void TargetMemory::forget_recent() {
  std::fill(entries_.begin() + 1, entries_.end() - 1, entries_.back());
  std::fill(pointers_.begin() + 1, pointers_.end() - 1, pointers_.back());
  for (int later = 1; later < memory_entries - 1; ++later)
    std::copy_n(pictures_.end() - picture_pixels, picture_pixels, &pictures_[later * picture_pixels]);
}

void* TargetMemory::entry(int place) const {
  return static_cast<std::byte*>(storage_.get()) + place * look_tokens * row_bytes_;
}

void* TargetMemory::pointer(int place) const {
  return static_cast<std::byte*>(entry(memory_entries)) + place * pointer_rows * row_bytes_;
}

}  // namespace saccade::fovea
