#pragma once

#include <cstdint>
#include <utility>

namespace saccade {

/// A part of the memory that the whole process may spend on keeping decoded frames: an eighth of what the machine or
/// its container has, and at most 2 GiB. Any number of jobs at once thus stay within that.
class MemoryLoan {
 public:
  MemoryLoan() = default;
  MemoryLoan(MemoryLoan&& other) noexcept : bytes_(std::exchange(other.bytes_, 0)) {}
  MemoryLoan& operator=(MemoryLoan&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~MemoryLoan();

  /// Borrows room for up to `count` more things of `size` bytes, and returns for how many.
  [[nodiscard]] int borrow(int count, std::int64_t size);

 private:
  std::int64_t bytes_ = 0;
};

}  // namespace saccade
