#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace saccade::project {

/// Frame numbers run from 0 to this, which also stands for "to the end".
inline constexpr int last_frame = 1'000'000'000;

/// Values by frame number, from 0 up, with gaps. Copies share pages until they change one, so that a copy of an hour of
/// frames is cheap, and may be read on another thread while the original changes.
template <class T>
class FrameMap {
 public:
  /// Null if the frame has no value. The pointer lasts until the map changes.
  [[nodiscard]] const T* find(int frame) const {
    if (frame < 0) return nullptr;
    const auto entry = entry_from(frame);
    if (entry == pages_.end() || entry->start > frame) return nullptr;
    const std::optional<T>& value = (*entry->page)[frame - entry->start];
    return value ? &*value : nullptr;
  }

  void set(int frame, const T& value) {
    auto entry = pages_.begin() + (entry_from(frame) - pages_.cbegin());
    const bool is_new = entry == pages_.end() || entry->start > frame;
    if (is_new) entry = pages_.insert(entry, {frame - frame % page_size, std::make_shared<Page>()});
    // Counting through a second owner orders the write after the reads of any thread that has since let the page go.
    const bool is_shared = std::shared_ptr(entry->page).use_count() > 2;
    if (is_shared) entry->page = std::make_shared<Page>(*entry->page);
    (*entry->page)[frame % page_size] = value;
  }

  /// Both ends are included.
  void erase(int first, int last) {
    for (Entry& entry : pages_) {
      if (entry.start > last || entry.start + page_size <= first) continue;
      auto page = std::make_shared<Page>(*entry.page);
      for (int i = std::max(first - entry.start, 0); i < page_size && entry.start + i <= last; ++i) (*page)[i].reset();
      const bool used = std::ranges::any_of(*page, [](const auto& value) { return value.has_value(); });
      entry.page = used ? std::move(page) : nullptr;
    }
    std::erase_if(pages_, [](const Entry& entry) { return !entry.page; });
  }

  /// The first frame with a value at or after `frame`.
  [[nodiscard]] std::optional<int> first_from(int frame) const {
    for (auto entry = entry_from(frame); entry != pages_.end(); ++entry) {
      for (int i = std::max(frame, entry->start) - entry->start; i < page_size; ++i) {
        if ((*entry->page)[i]) return entry->start + i;
      }
    }
    return std::nullopt;
  }

  /// The last frame with a value at or before `frame`.
  [[nodiscard]] std::optional<int> last_until(int frame = last_frame) const {
    auto entry = std::ranges::upper_bound(pages_, frame, {}, &Entry::start);
    while (entry != pages_.begin()) {
      --entry;
      for (int i = std::min(frame - entry->start, page_size - 1); i >= 0; --i) {
        if ((*entry->page)[i]) return entry->start + i;
      }
    }
    return std::nullopt;
  }

  /// Calls visit(frame, value) in order. Both ends are included.
  template <class Visit>
  void for_each(int first, int last, Visit visit) const {
    for (auto entry = entry_from(first); entry != pages_.end() && entry->start <= last; ++entry) {
      for (int i = std::max(first, entry->start) - entry->start; i < page_size && entry->start + i <= last; ++i) {
        if (const std::optional<T>& value = (*entry->page)[i]) visit(entry->start + i, *value);
      }
    }
  }

  [[nodiscard]] bool empty() const { return pages_.empty(); }

 private:
  static constexpr int page_size = 128;
  using Page = std::array<std::optional<T>, page_size>;
  struct Entry {
    int start;
    std::shared_ptr<Page> page;  ///< Holds at least one value.
  };

  /// The page that would hold `frame`, or else the next one.
  [[nodiscard]] auto entry_from(int frame) const {
    return std::ranges::upper_bound(pages_, frame, {}, [](const Entry& entry) { return entry.start + page_size; });
  }

  std::vector<Entry> pages_;
};

}  // namespace saccade::project
