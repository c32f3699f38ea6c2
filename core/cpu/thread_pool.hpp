#pragma once

#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

namespace saccade::cpu {

/// Runs the iterations of a loop on several threads, the caller's among them. Workers start when first needed.
class ThreadPool {
 public:
  /// 0 threads means one a core. A thread that has to wait stays awake for `patience`, which pays where short loops
  /// follow each other closely.
  explicit ThreadPool(int threads, std::chrono::microseconds patience = {});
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
  void take_iterations(int worker);
  void serve(int worker, int seen);
  void await_change(const std::atomic<int>& value, int old) const;

  int threads_;
  std::chrono::microseconds patience_;
  const Loop* loop_ = nullptr;  ///< A generation without one stops the workers.
  std::atomic<int> generation_ = 0;
  std::atomic<int> busy_ = 0;  ///< Workers that have yet to finish this generation.
  std::atomic<int> next_index_ = 0;
  std::vector<std::jthread> workers_;
};

}  // namespace saccade::cpu
