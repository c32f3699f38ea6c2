#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

namespace saccade::cpu {

/// Runs the iterations of a loop on several threads, the caller's among them. Workers start when first needed.
class ThreadPool {
 public:
  /// 0 threads means one a core.
  explicit ThreadPool(int threads);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  [[nodiscard]] int threads() const { return threads_; }

  /// Calls body(index, worker) for each index below `count`, and returns when all have. `worker` is below both
  /// threads() and `count`, and no two running calls share one. The body must not throw.
  template <class Body>
  void for_each(int count, const Body& body) {
    run({&body, [](const void* erased, int index, int worker) { (*static_cast<const Body*>(erased))(index, worker); },
         count});
  }

 private:
  struct Loop {
    const void* body;
    void (*call)(const void* body, int index, int worker);
    int count;
  };

  void run(const Loop& loop);
  void take_iterations(const Loop& loop, int worker);
  void serve(int worker, std::uint64_t seen);

  int threads_;
  std::mutex mutex_;
  std::condition_variable started_;
  std::condition_variable finished_;
  Loop loop_{};
  std::uint64_t generation_ = 0;
  int busy_ = 0;
  bool stopping_ = false;
  std::atomic<int> next_index_ = 0;
  std::vector<std::jthread> workers_;
};

}  // namespace saccade::cpu
