#include "core/segmentation/sam2/memory.hpp"

#include <algorithm>

namespace saccade::sam2 {
namespace {

constexpr int picture_pixels = MemoryBank::picture_side * MemoryBank::picture_side;

/// Returns a place for the newest, which is the second of `places`: one that no other has.
template <std::size_t count>
int make_room(std::array<int, count>& places, bool push) {
  if (push) std::shift_right(places.begin() + 1, places.end(), 1);
  places[1] = 1;
  while (std::ranges::count(places, places[1]) > 1) ++places[1];
  return places[1];
}

}  // namespace

MemoryBank::MemoryBank(Device& device, CropShape shape)
    : shape_(shape), row_bytes_(memory_channels * device.number_bytes()) {
  storage_ = device.allocate(static_cast<std::size_t>(shape.memory_rows()) * row_bytes_);
}

void MemoryBank::recall(CropRequest& request) {
  std::ranges::transform(entries_, request.entries, [&](int place) { return entry(place); });
  std::ranges::transform(pointers_, request.pointers, [&](int place) { return pointer(place); });
  request.age = age_ = std::min(age_ + 1, oldest_age);
}

MemoryRequest MemoryBank::keep(std::span<const std::int8_t> logits, int candidate, bool push) {
  const bool first = age_ == 0;
  const MemoryRequest request{entry(first ? 0 : make_room(entries_, push)),
                              pointer(first ? 0 : make_room(pointers_, true)), candidate, first};

  const int side = shape_.logit_side();
  if (push) std::shift_right(pictures_.begin() + picture_pixels, pictures_.end(), picture_pixels);
  std::uint8_t* picture = pictures_.data() + (first ? 0 : picture_pixels);
  for (int y = 0; y < picture_side; ++y) {
    const std::int8_t* row = &logits[y * side / picture_side * side];
    for (int x = 0; x < picture_side; ++x)
      picture[y * picture_side + x] =
          static_cast<std::uint8_t>(std::clamp(128 + 4 * row[x * side / picture_side], 0, 255));
  }
  for (int later = 1; first && later < memory_entries; ++later)
    std::copy_n(pictures_.begin(), picture_pixels, &pictures_[later * picture_pixels]);
  return request;
}

void MemoryBank::forget_recent() {
  std::fill(entries_.begin() + 1, entries_.end() - 1, entries_.back());
  std::fill(pointers_.begin() + 1, pointers_.end() - 1, pointers_.back());
  for (int later = 1; later < memory_entries - 1; ++later)
    std::copy_n(pictures_.end() - picture_pixels, picture_pixels, &pictures_[later * picture_pixels]);
}

void* MemoryBank::entry(int place) const {
  return static_cast<std::byte*>(storage_.get()) + place * shape_.tokens() * row_bytes_;
}

void* MemoryBank::pointer(int place) const {
  return static_cast<std::byte*>(entry(memory_entries)) + place * pointer_rows * row_bytes_;
}

}  // namespace saccade::sam2
