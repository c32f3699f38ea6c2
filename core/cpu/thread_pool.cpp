#include "core/cpu/thread_pool.hpp"

#include <algorithm>

#include "core/cpu/cores.hpp"

namespace saccade::cpu {

ThreadPool::ThreadPool(int threads, std::chrono::microseconds patience)
    : threads_(threads_for(threads)), patience_(patience) {}

ThreadPool::~ThreadPool() {
  loop_ = nullptr;
  ++generation_;
  generation_.notify_all();
}

void ThreadPool::run(const Loop& loop) {
  loop_ = &loop;
  next_index_ = 0;
  const int helpers = std::min(threads_, loop.count) - 1;
  if (helpers <= 0) return take_iterations(0);
  while (std::ssize(workers_) < helpers) {
    workers_.emplace_back(&ThreadPool::serve, this, static_cast<int>(workers_.size()) + 1, generation_.load());
  }
  busy_ = static_cast<int>(workers_.size());
  ++generation_;
  generation_.notify_all();
  take_iterations(0);
  for (int busy = busy_; busy > 0; busy = busy_) await_change(busy_, busy);
}

void ThreadPool::take_iterations(int worker) {
  const Loop loop = *loop_;
  if (worker >= loop.count) return;
  for (int index = next_index_++; index < loop.count; index = next_index_++) loop.call(loop.body, index, worker);
}

void ThreadPool::serve(int worker, int seen) {
  while (true) {
    await_change(generation_, seen);
    seen = generation_;
    if (loop_ == nullptr) return;
    take_iterations(worker);
    if (--busy_ == 0) busy_.notify_one();
  }
}

void ThreadPool::await_change(const std::atomic<int>& value, int old) const {
  const auto deadline = std::chrono::steady_clock::now() + patience_;
  while (value == old && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
  value.wait(old);
}

}  // namespace saccade::cpu
