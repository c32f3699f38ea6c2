#pragma once

#include "cuda/tracking/block_team.cuh"
#include "cuda/tracking/crew.hpp"

namespace saccade::cuda {

/// A block of a crew, whose blocks differ in blockIdx.z. All of them do the whole job and write the same results, but
/// they divide the work of share_out().
template <int threads>
class CrewTeam : public BlockTeam<threads> {
 public:
  __device__ CrewTeam(typename BlockTeam<threads>::Exchange& exchange, CrewBoard* boards)
      : BlockTeam<threads>(exchange), boards_(boards) {}

  /// Begins a job, and says whether this block takes part. One that shares nothing out needs only the first.
  __device__ bool joins(bool shares_out) {
    size_ = shares_out ? gridDim.z : 1;
    return blockIdx.z < size_;
  }

  template <class Value, class Body>
  __device__ __forceinline__ void share_out(Value* values, int count, int most, const Body& body) {
    const int share = (count + size_ - 1) / size_;
    const int first = min(static_cast<int>(blockIdx.z) * share, count);
    const int end = min(first + share, count);
    for (int at = first; at < end; at += most) body(at, min(most, end - at));
    if (size_ == 1) return;

    constexpr int words = sizeof(Value) / sizeof(std::uint32_t);
    CrewBoard& board = boards_[blockIdx.x * gridDim.y + blockIdx.y];
    std::uint32_t* posted = board.words[turn_++ % 2];
    auto* own = reinterpret_cast<std::byte*>(values);
    this->for_each_in_turn((end - first) * words, [&](int at) {
      memcpy(&posted[first * words + at], __builtin_assume_aligned(own + 4 * (first * words + at), 4), 4);
    });
    this->once([&] { meet(board.arrivals); });
    this->for_each(count * words, [&](int at) {
      const std::uint32_t word = __ldcg(&posted[at]);  // Past this multiprocessor's cache, which may hold an old one.
      memcpy(__builtin_assume_aligned(own + 4 * at, 4), &word, 4);
    });
  }

 private:
  /// Waits for the other blocks. Together they add the top bit, so the counter serves any crew after them.
  __device__ void meet(std::uint32_t& arrivals) const {
    constexpr std::uint32_t top = 1U << 31;
    __threadfence();
    const std::uint32_t before = atomicAdd(&arrivals, blockIdx.z == 0 ? top - (size_ - 1) : 1);
    while (((before ^ *static_cast<volatile std::uint32_t*>(&arrivals)) & top) == 0) {
    }
    __threadfence();
  }

  CrewBoard* boards_;
  int size_ = 1;
  int turn_ = 0;
};

}  // namespace saccade::cuda
