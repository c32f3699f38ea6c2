#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace saccade {

enum class WhenFull : std::uint8_t { wait, drop_oldest };

/// A bounded queue between threads.
template <class T>
class Channel {
 public:
  Channel(std::size_t capacity, WhenFull policy) : slots_(capacity), policy_(policy) {}

  /// False, with the item dropped, once the channel is closed.
  bool push(T item) {
    std::unique_lock lock(mutex_);
    if (policy_ == WhenFull::wait) has_room_.wait(lock, [&] { return closed_ || size_ < slots_.size(); });
    if (closed_) return false;
    if (size_ == slots_.size()) {
      take(lock);
      ++dropped_;
    }
    slots_[(first_ + size_++) % slots_.size()] = std::move(item);
    has_item_.notify_all();
    return true;
  }

  /// Waits for an item. Empty once the channel is closed and all its items have been taken.
  std::optional<T> pop() {
    std::unique_lock lock(mutex_);
    has_item_.wait(lock, [&] { return closed_ || size_ > 0; });
    return take(lock);
  }

  std::optional<T> try_pop() {
    std::unique_lock lock(mutex_);
    return take(lock);
  }

  /// A copy of what try_pop() would give.
  [[nodiscard]] std::optional<T> peek() const {
    const std::lock_guard lock(mutex_);
    return slots_[first_];
  }

  /// Whether pop() would return at once, after waiting up to `timeout` for that.
  bool wait(std::chrono::milliseconds timeout) {
    std::unique_lock lock(mutex_);
    return has_item_.wait_for(lock, timeout, [&] { return closed_ || size_ > 0; });
  }

  /// Wakes everyone who waits. Either end may close.
  void close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    has_item_.notify_all();
    has_room_.notify_all();
  }

  [[nodiscard]] std::int64_t dropped() const {
    const std::lock_guard lock(mutex_);
    return dropped_;
  }

 private:
  std::optional<T> take(const std::unique_lock<std::mutex>& /*held*/) {
    if (size_ == 0) return std::nullopt;
    std::optional<T> item = std::exchange(slots_[first_], std::nullopt);
    first_ = (first_ + 1) % slots_.size();
    --size_;
    has_room_.notify_one();
    return item;
  }

  mutable std::mutex mutex_;
  std::condition_variable has_item_;
  std::condition_variable has_room_;
  std::vector<std::optional<T>> slots_;
  WhenFull policy_;
  std::size_t first_ = 0;
  std::size_t size_ = 0;
  std::int64_t dropped_ = 0;
  bool closed_ = false;
};

}  // namespace saccade
