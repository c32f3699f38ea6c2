#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

namespace saccade::project {

/// Frame numbers run from 0 to this, which also stands for "to the end".
inline constexpr int last_frame = 1'000'000'000;

/// Values by frame number, from 0 up, with gaps. Copies share pages, and the table of them, until they change one, so
/// that a copy of an hour of frames is cheap, and may be read on another thread while the original changes.
template <class T>
class FrameMap {
 public:
  /// Null if the frame has no value. The pointer lasts until the map changes.
  [[nodiscard]] const T* find(int frame) const {
    if (frame < 0) return nullptr;
    const auto entry = entry_from(frame);
    if (entry == pages().end() || entry->start > frame) return nullptr;
    const std::optional<T>& value = (*entry->page)[frame - entry->start];
    return value ? &*value : nullptr;
  }

  void set(int frame, const T& value) {
    Table& table = unshared(table_);
    auto entry = table.begin() + (entry_from(frame) - table.cbegin());
    const bool is_new = entry == table.end() || entry->start > frame;
    if (is_new) entry = table.insert(entry, {frame - frame % page_size, nullptr});
    std::optional<T>& slot = unshared(entry->page)[frame % page_size];
    entry->count += slot ? 0 : 1;
    slot = value;
  }

  /// Both ends are included.
  void erase(int first, int last) {
    Table& table = unshared(table_);
    for (Entry& entry : table) {
      if (entry.start > last || entry.start + page_size <= first) continue;
      entry.count = 0;
      if (entry.start >= first && entry.start + page_size - 1 <= last) continue;
      Page& page = unshared(entry.page);
      for (int i = std::max(first - entry.start, 0); i < page_size && entry.start + i <= last; ++i) page[i].reset();
      for (const std::optional<T>& value : page) entry.count += value ? 1 : 0;
    }
    std::erase_if(table, [](const Entry& entry) { return entry.count == 0; });
  }

  /// The first frame with a value at or after `frame`.
  [[nodiscard]] std::optional<int> first_from(int frame) const {
    for (auto entry = entry_from(frame); entry != pages().end(); ++entry) {
      for (int i = std::max(frame, entry->start) - entry->start; i < page_size; ++i) {
        if ((*entry->page)[i]) return entry->start + i;
      }
    }
    return std::nullopt;
  }

  /// The last frame with a value at or before `frame`.
  [[nodiscard]] std::optional<int> last_until(int frame = last_frame) const {
    auto entry = std::ranges::upper_bound(pages(), frame, {}, &Entry::start);
    while (entry != pages().begin()) {
      --entry;
      for (int i = std::min(frame - entry->start, page_size - 1); i >= 0; --i) {
        if ((*entry->page)[i]) return entry->start + i;
      }
    }
    return std::nullopt;
  }

  /// How far the values reach without a gap from `frame`, which has one: upwards, or with -1 downwards.
  [[nodiscard]] int run_end(int frame, int direction) const {
    for (;; frame += direction) {
      if (const auto entry = entry_from(frame); entry->count == page_size)
        frame = entry->start + (direction > 0 ? page_size - 1 : 0);
      if (!find(frame + direction)) return frame;
    }
  }

  /// A first and a last frame outside which the two maps are sure to be alike. Empty if one is an unchanged copy of
  /// the other.
  [[nodiscard]] std::optional<std::pair<int, int>> span_unlike(const FrameMap& other) const {
    const auto [own, others] = std::ranges::mismatch(pages(), other.pages());
    const auto [own_last, others_last] = std::mismatch(pages().rbegin(), std::reverse_iterator(own),
                                                       other.pages().rbegin(), std::reverse_iterator(others));
    int first = last_frame, last = -1;
    for (const auto& [begin, end] : {std::pair(own, own_last.base()), {others, others_last.base()}}) {
      if (begin == end) continue;
      first = std::min(first, begin->start);
      last = std::max(last, std::prev(end)->start + page_size - 1);
    }
    return last < 0 ? std::nullopt : std::optional(std::pair(first, last));
  }

  /// Calls visit(frame, value) in order. Both ends are included.
  template <class Visit>
  void for_each(int first, int last, Visit visit) const {
    for (auto entry = entry_from(first); entry != pages().end() && entry->start <= last; ++entry) {
      for (int i = std::max(first, entry->start) - entry->start; i < page_size && entry->start + i <= last; ++i) {
        if (const std::optional<T>& value = (*entry->page)[i]) visit(entry->start + i, *value);
      }
    }
  }

  [[nodiscard]] bool empty() const { return pages().empty(); }

  /// How many frames have a value.
  [[nodiscard]] int size() const {
    return std::transform_reduce(pages().begin(), pages().end(), 0, std::plus(), std::mem_fn(&Entry::count));
  }

 private:
  static constexpr int page_size = 128;
  using Page = std::array<std::optional<T>, page_size>;
  struct Entry {
    int start;
    std::shared_ptr<Page> page;
    int count = 0;  ///< Of its values: at least one.

    friend bool operator==(const Entry&, const Entry&) = default;
  };

  using Table = std::vector<Entry>;

  /// Makes the part if it is missing, and copies it if another map has it too.
  template <class Part>
  static Part& unshared(std::shared_ptr<Part>& part) {
    // Counting through a second owner orders the write after the reads of any thread that has since let the part go.
    const bool is_shared = std::shared_ptr(part).use_count() > 2;
    if (!part || is_shared) part = part ? std::make_shared<Part>(*part) : std::make_shared<Part>();
    return *part;
  }

  [[nodiscard]] const Table& pages() const {
    static const Table none;
    return table_ ? *table_ : none;
  }

  /// The page that would hold `frame`, or else the next one.
  [[nodiscard]] auto entry_from(int frame) const {
    return std::ranges::upper_bound(pages(), frame, {}, [](const Entry& entry) { return entry.start + page_size; });
  }

  std::shared_ptr<Table> table_;  ///< It may be null if there are no pages.
};

}  // namespace saccade::project
