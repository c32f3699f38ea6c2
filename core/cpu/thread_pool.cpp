#include "core/cpu/thread_pool.hpp"

#include <algorithm>

namespace saccade::cpu {

ThreadPool::ThreadPool(int threads)
    : threads_(threads > 0 ? threads : std::max(1, static_cast<int>(std::thread::hardware_concurrency()))) {}

ThreadPool::~ThreadPool() {
  const std::scoped_lock lock(mutex_);
  stopping_ = true;
  started_.notify_all();
}

void ThreadPool::run(const Loop& loop) {
  next_index_ = 0;
  const int helpers = std::min(threads_, loop.count) - 1;
  if (helpers <= 0) {
    take_iterations(loop, 0);
    return;
  }
  std::unique_lock lock(mutex_);
  while (std::ssize(workers_) < helpers) {
    workers_.emplace_back(&ThreadPool::serve, this, static_cast<int>(workers_.size()) + 1, generation_);
  }
  loop_ = loop;
  busy_ = helpers;
  ++generation_;
  lock.unlock();
  started_.notify_all();
  take_iterations(loop, 0);
  lock.lock();
  finished_.wait(lock, [&] { return busy_ == 0; });
}

void ThreadPool::take_iterations(const Loop& loop, int worker) {
  for (int index = next_index_++; index < loop.count; index = next_index_++) loop.call(loop.body, index, worker);
}

void ThreadPool::serve(int worker, std::uint64_t seen) {
  std::unique_lock lock(mutex_);
  while (true) {
    started_.wait(lock, [&] { return stopping_ || generation_ != seen; });
    if (stopping_) return;
    seen = generation_;
    const Loop loop = loop_;
    if (worker >= loop.count) continue;
    lock.unlock();
    take_iterations(loop, worker);
    lock.lock();
    if (--busy_ == 0) finished_.notify_one();
  }
}

}  // namespace saccade::cpu
